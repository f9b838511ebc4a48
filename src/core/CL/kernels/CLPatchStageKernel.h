#pragma once

#include "src/core/CL/kernels/video/PatchSearchPlan.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Copies the frames of a patch search into the layout of cl_kernels/video/staged.h, scaling floats on the way. */
class CLPatchStageKernel
{
public:
    /** The options of cl_kernels/video/staged.h, for every kernel that reads the copy. */
    static CLBuildOptions layout_options(const PatchSearchPlan &plan);

    CLPatchStageKernel(const CLCompileContext &compile_context, const PatchSearchPlan &plan);

    /** @p range has room for a VideoScale, and gets that, or the range of cl_kernels/video/half_range.h. */
    void enqueue(cl::CommandQueue &queue, const device::PatchJob &job, const ICLTensor *video, const FrameSpan &frames,
                 const cl::Buffer &staged, const cl::Buffer &range);

private:
    PatchSearchPlan _plan;
    /** False at first, and after a run that failed between filling the scale's histograms and choosing it. */
    bool _are_histograms_clear{false};
    GroupedKernel _measure;
    GroupedKernel _stage;
    GroupedKernel _count;
    GroupedKernel _choose;
    GroupedKernel _stage_scaled;
};
} // namespace clstat_v1
} // namespace arm_compute
