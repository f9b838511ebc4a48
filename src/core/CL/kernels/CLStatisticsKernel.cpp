#include "src/core/CL/kernels/CLStatisticsKernel.h"

#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Status CLStatisticsKernel::validate(const char *function_name, const StatisticsInputInfos &infos,
                                    const StatisticsRequest &request)
{
    return validate_statistics(function_name, infos, request);
}

void CLStatisticsKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                   const StatisticsInputs &inputs, const StatisticsRequest &request,
                                   const StatisticsTuning &tuning, const StatisticsBuffers *buffers)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(function_name, infos_of(inputs), request));
    const StatisticsProblem problem(infos_of(inputs), request);
    const CLDeviceDescription &device = compile_context.description();

    _kernel = create_kernel(compile_context, "statistics",
                            statistics_build_options(inputs, problem, device, tuning).options());
    _plan.emplace(problem, device, tuning, compile_context.max_local_workgroup_size(_kernel));
    _walk.emplace(function_name, compile_context.context(), inputs, problem);
    _region = problem.region;
    _buffers = buffers;
    configure_internal(window_of_launches(*_plan), cl::NDRange(_plan->group_size()));
}

const LaunchPlan &CLStatisticsKernel::plan() const
{
    return _plan.value();
}

void CLStatisticsKernel::check_ready() const
{
    _walk.value().check_ready();
}

void CLStatisticsKernel::run(const Window &window, cl::CommandQueue &queue)
{
    unsigned int argument = InputWalk::first_free_argument;
    add_argument(argument, _buffers->totals);
    add_argument(argument, _buffers->next_totals);
    add_argument(argument, _buffers->table);
    for (int launch = window.x().start(); launch < window.x().end(); ++launch)
    {
        _walk->enqueue(queue, _kernel, _region, *_plan, static_cast<size_t>(launch));
    }
}
} // namespace clstat_v1
} // namespace arm_compute
