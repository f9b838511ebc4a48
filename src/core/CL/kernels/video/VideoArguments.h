#pragma once

#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/video/PatchSearchProblem.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** As Video in cl_kernels/video/tensor.h. */
struct VideoArgument
{
    VideoArgument(const ICLTensor *tensor, const FrameSpan &frames)
        : layout(layout_of(tensor)), width(static_cast<cl_int>(tensor->info()->dimension(0))),
          height(static_cast<cl_int>(tensor->info()->dimension(1))),
          channels(static_cast<cl_uint>(tensor->info()->num_channels())),
          capacity(static_cast<cl_int>(tensor->info()->dimension(2))), first(static_cast<cl_int>(frames.first)),
          end(static_cast<cl_int>(frames.end))
    {
    }

    device::Layout layout;
    cl_int width;
    cl_int height;
    cl_uint channels;
    cl_int capacity;
    cl_int first;
    cl_int end;
};
} // namespace clstat_v1
} // namespace arm_compute
