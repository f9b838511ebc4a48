#include "src/core/CL/kernels/CLStatisticsFoldKernel.h"

#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
bool CLStatisticsFoldKernel::may_be_needed(const StatisticsProblem &problem, const CLDeviceDescription &device)
{
    return !device.coherent_memory && RecordLayout(problem).extrema_words != 0;
}

void CLStatisticsFoldKernel::configure(const CLCompileContext &compile_context, const StatisticsProblem &problem,
                                       const LaunchPlan *plan, const StatisticsScratch *scratch)
{
    _kernel = create_kernel(compile_context, kernels::statistics_fold,
                            record_build_options(problem, compile_context.description()).options());
    _plan = plan;
    _scratch = scratch;
    _group_size = std::min(plan->group_size(), compile_context.max_local_workgroup_size(_kernel));
    configure_internal(window_of_launches(*plan), cl::NDRange(_group_size));
}

void CLStatisticsFoldKernel::run(const Window &window, cl::CommandQueue &queue)
{
    for (int index = window.x().start(); index < window.x().end(); ++index)
    {
        const Launch launch = _plan->launch(static_cast<size_t>(index));
        unsigned int argument = 0;
        add_argument(argument, _scratch->buffer);
        add_argument(argument, _scratch->places);
        add_argument(argument, static_cast<cl_uint>(_plan->groups_per_image()));
        add_argument(argument, static_cast<cl_uint>(launch.first_image));

        launch_kernel(queue, _kernel, launch.images * _group_size, _group_size);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
