#include "src/core/CL/kernels/CLStatisticsKernel.h"

#include "src/core/CL/CreateKernel.h"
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
                                   const StatisticsTuning &tuning, const StatisticsScratch *scratch)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(function_name, infos_of(inputs), request));
    const StatisticsProblem problem(infos_of(inputs), request);
    const CLDeviceDescription &device = compile_context.description();

    CLBuildOptions options = statistics_build_options(problem, device, tuning, ItemLimits::Sums);
    options.add_option_if(device.coherent_memory, "-DHAND_OVER");
    options.add_option_if(device.coherent_memory && device.warp_minimum, "-DLIGHT_FENCES");
    _kernel = create_kernel(compile_context, kernels::statistics, options.options());
    _device = device;
    _tuning = tuning;
    _max_group_size = compile_context.max_local_workgroup_size(_kernel);
    _walk.emplace(function_name, compile_context.context(), inputs, problem);
    _scratch = scratch;
    retarget(problem, plan_for(problem));
}

LaunchPlan CLStatisticsKernel::plan_for(const StatisticsProblem &problem) const
{
    return {problem, _device, _tuning, _max_group_size};
}

void CLStatisticsKernel::retarget(const StatisticsProblem &problem, const LaunchPlan &plan)
{
    configure_internal(window_of_launches(plan), cl::NDRange(plan.group_size()));
    _plan = plan;
    _walk.value().retarget(problem);
    _region = problem.region;
}

const LaunchPlan &CLStatisticsKernel::plan() const
{
    return _plan.value();
}

void CLStatisticsKernel::check_ready() const
{
    _walk.value().check_ready();
}

void CLStatisticsKernel::set_post(const Post &post)
{
    _post = post;
}

void CLStatisticsKernel::run(const Window &window, cl::CommandQueue &queue)
{
    for (int launch = window.x().start(); launch < window.x().end(); ++launch)
    {
        const auto index = static_cast<size_t>(launch);
        unsigned int argument = InputWalk::first_free_argument;
        add_argument(argument, _scratch->buffer);
        add_argument(argument, _scratch->places);
        add_argument(argument, _post.mailbox != nullptr ? *_post.mailbox : cl::Buffer());
        add_argument(argument, _plan->ends_images(index) ? _post.tag : 0);
        add_argument(argument, _post.tags_at);
        if (_scratch->piece_starts() != nullptr)
        {
            add_argument(argument, _scratch->piece_starts);
        }
        _walk->enqueue(queue, _kernel, _region, *_plan, index);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
