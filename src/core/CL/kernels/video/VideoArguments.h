#pragma once

#include "src/core/CL/cl_kernels/shared/video.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/video/PatchSearchProblem.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** For sizes that validation has bounded. */
inline cl_int as_int(size_t value)
{
    return static_cast<cl_int>(value);
}

/** Not every driver takes a null buffer for an argument that is never used. */
inline const cl::Buffer &buffer_or(const ICLTensor *tensor, const cl::Buffer &other)
{
    return tensor != nullptr ? tensor->cl_buffer() : other;
}

inline device::Video video_of(const ICLTensor *tensor, const FrameSpan &frames)
{
    const ITensorInfo &info = *tensor->info();
    return {layout_of(tensor),         as_int(info.dimension(0)),
            as_int(info.dimension(1)), static_cast<cl_uint>(info.num_channels()),
            as_int(info.dimension(2)), as_int(frames.first),
            as_int(frames.end)};
}
} // namespace clstat_v1
} // namespace arm_compute
