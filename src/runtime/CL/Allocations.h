#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"

#include <cstddef>
#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Adds to bytes_allocated_by_thread(). Whatever keeps memory that grows with a function's problem calls this. */
void count_allocation(size_t bytes);

/** That count as it stands, so that a trial whose memory has been freed need not add to it. */
class AllocationMark
{
public:
    AllocationMark();
    void rewind() const;

private:
    uint64_t _bytes;
};

/** Throws a CLError with CL_MEM_OBJECT_ALLOCATION_FAILURE if no buffer of the device's can be that large. */
void check_allocation(const CLDeviceDescription &device, size_t bytes);
} // namespace clstat_v1
} // namespace arm_compute
