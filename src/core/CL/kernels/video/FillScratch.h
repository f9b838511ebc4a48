#pragma once

#include "arm_compute/core/CL/OpenCL.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Repeats @p word over the first @p bytes of a patch search's buffer. */
inline void fill_scratch(cl::CommandQueue &queue, const cl::Buffer &buffer, cl_uint word, uint64_t bytes)
{
    check_cl(queue.enqueueFillBuffer(buffer, word, 0, static_cast<size_t>(bytes)), "clear a patch search's scratch");
}
} // namespace clstat_v1
} // namespace arm_compute
