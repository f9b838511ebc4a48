#pragma once

#include "arm_compute/core/CL/ICLTensor.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLScheduler;

/** What the copies of a CLExternalMemory share.
 *
 * Some versions of cl_arm_import_memory allow nothing but kernels on an imported buffer, so nothing here does more.
 */
class ExternalMemory
{
public:
    ExternalMemory(CLScheduler &scheduler, void *memory, size_t size, cl_mem_flags access);
    ExternalMemory(CLScheduler &scheduler, int dma_buf);
    ExternalMemory(const ExternalMemory &) = delete;
    ExternalMemory &operator=(const ExternalMemory &) = delete;
    ~ExternalMemory();

    const cl::Buffer &buffer() const
    {
        return _buffer;
    }

    bool is_host_memory() const
    {
        return _host != nullptr;
    }

    /** Adds what a driver cannot tell of memory that it has imported or copied. */
    void complete(CLMemoryPlace &place) const
    {
        place.host = _host;
        place.dma_buf = _inode;
    }

    /** Lets later commands see what the host has written to the first @p size bytes. */
    void hand_to_device(cl::CommandQueue &queue, size_t size) const;

    /** The reverse, for host memory, whose address it returns. Without @p blocking, wait for @p queue. */
    uint8_t *hand_to_host(cl::CommandQueue &queue, size_t size, bool blocking) const;

private:
    cl::CommandQueue _queue;
    cl::Buffer _buffer;
    uint8_t *_host{nullptr};
    int _dma_buf{-1};
    uint64_t _inode{0};
    bool _is_writable{true};
    /** OpenCL lets a device work on a copy of a CL_MEM_USE_HOST_PTR buffer. */
    bool _may_be_copied{false};
};
} // namespace clstat_v1
} // namespace arm_compute
