#pragma once

#include "src/core/CL/kernels/video/PatchSearchPlan.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Turns the lists of a patch search into the caller's outputs. */
class CLPatchReportKernel
{
public:
    CLPatchReportKernel(const CLCompileContext &compile_context, const PatchSearchPlan &plan,
                        const PatchSearchOperands<ICLTensor> &tensors);

    /** For the band of queries that @p job describes. @p range is what CLPatchStageKernel left. */
    void enqueue(cl::CommandQueue &queue, const device::PatchJob &job, const cl::Buffer &lists,
                 const cl::Buffer &range);

private:
    PatchSearchProblem _problem;
    PatchSearchOperands<ICLTensor> _tensors;
    float _largest_difference;
    GroupedKernel _report;
};
} // namespace clstat_v1
} // namespace arm_compute
