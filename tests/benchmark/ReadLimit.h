#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "tests/benchmark/Timing.h"

#include <vector>

namespace arm_compute::test
{
/** The first @p size bytes of a buffer. */
struct BufferPrefix
{
    cl::Buffer buffer;
    size_t size{0};
};

/** The fastest way found to read one to three @p inputs in one launch, then bring @p result_size bytes to the host.
 *
 * With a size of 0 it only waits for the queue.
 */
Job read_limit(const std::vector<BufferPrefix> &inputs, size_t result_size);

/** The fastest way found to launch a kernel that does nothing, then bring @p result_size bytes to the host. */
Job empty_launch(size_t result_size);
} // namespace arm_compute::test
