#include "src/core/CL/kernels/CLPatchReportKernel.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
cl_int distance_type_of(const PatchSearchProblem &problem)
{
    switch (problem.distances_info().data_type())
    {
        case DataType::U32:
            return device::U32_DISTANCES;
        case DataType::U64:
            return device::U64_DISTANCES;
        case DataType::F64:
            return device::F64_DISTANCES;
        default:
            return problem.keeps_scale ? device::WORKING_DISTANCES : device::F32_DISTANCES;
    }
}
} // namespace

CLPatchReportKernel::CLPatchReportKernel(const CLCompileContext &compile_context, const PatchSearchPlan &plan,
                                         const PatchSearchOperands<ICLTensor> &tensors)
    : _problem(plan.problem()), _tensors(tensors), _largest_difference(plan.largest_half_difference())
{
    CLBuildOptions options;
    options.add_option_if(plan.has_wide_costs(), "-DWIDE_DISTANCES");
    options.add_option_if(!plan.has_exact_sums(), "-DFLOAT_COSTS");
    options.add_option_if(plan.is_half(), "-DHALVES");
    options.add_option_if(plan.is_scaled(), "-DSCALED");
    options.add_option_if(plan.is_split(), "-DSPLIT");
    // Neighbouring rows of queries share cache lines of the lists.
    _report = GroupedKernel(compile_context, kernels::report_matches, options, 64, 4);
}

void CLPatchReportKernel::enqueue(cl::CommandQueue &queue, const device::PatchJob &job, const cl::Buffer &lists,
                                  const cl::Buffer &range)
{
    const PatchSearchProblem::Threshold threshold = _problem.threshold();
    const device::PatchReport report{layout_of(_tensors.positions),
                                     layout_of(_tensors.distances),
                                     layout_of(_tensors.indices),
                                     threshold.bits,
                                     static_cast<cl_uint>(_problem.neighbours),
                                     static_cast<cl_uint>(_tensors.video->info()->dimension(2)),
                                     distance_type_of(_problem),
                                     _problem.info.distance == PatchDistance::L1 ? 1 : 2,
                                     _largest_difference,
                                     threshold.exponent};
    _report.enqueue(queue, {_problem.columns * _problem.neighbours, static_cast<size_t>(job.rows), 1}, job, report,
                    lists, buffer_or(_tensors.flow, range), range, buffer_or(_tensors.positions, range),
                    buffer_or(_tensors.distances, range), buffer_or(_tensors.indices, range));
}
} // namespace clstat_v1
} // namespace arm_compute
