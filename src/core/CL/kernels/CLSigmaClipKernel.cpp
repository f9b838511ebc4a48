#include "src/core/CL/kernels/CLSigmaClipKernel.h"

#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
KernelFormat distance_format(DataType type)
{
    KernelFormat format = kernel_format(difference_type(type));
    // The key of a float's distance is the sum of two orders, and stands for the mean of their values.
    format.unit_exponent -= is_data_type_float(type) ? 1 : 0;
    return format;
}
} // namespace

CLSigmaClipKernel::KernelClip CLSigmaClipKernel::clip_of(const ClipProblem &problem)
{
    const SigmaClipInfo &info = problem.info;
    const DataType type = problem.sets.data_type;
    const RecordLayout &layout = problem.sums->layout;
    const RecordLayout::Field &sum = layout.plain_sum();
    return {orders_selected(type, problem.sets.info.selection.valid_range.value()),
            {order_of_double(info.sigma_lower), order_of_double(info.sigma_upper)},
            {order_of_double(lenient_sigma(info.sigma_lower)), order_of_double(lenient_sigma(info.sigma_upper))},
            problem.sets.set_lanes(),
            problem.records_at(),
            problem.flag_at(),
            kernel_format(type),
            distance_format(type),
            static_cast<cl_uint>(layout.lane_words),
            static_cast<cl_uint>(sum.at),
            static_cast<cl_uint>(sum.words),
            static_cast<cl_uint>(layout.squares.at),
            static_cast<cl_uint>(layout.squares.words),
            static_cast<cl_uint>(problem.ranks.record_words()),
            info.center == ClipCenter::Median ? 1U : 0U,
            info.spread == ClipSpread::MAD ? 1U : 0U};
}

void CLSigmaClipKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                  const StatisticsInputs &inputs, const ClipProblem &problem, const cl::Buffer *state)
{
    configure_sums(function_name, compile_context, inputs, problem, state);
    _step = SmallKernel(compile_context, "clip_step", 32);
}

void CLSigmaClipKernel::configure_sums(const char *function_name, const CLCompileContext &compile_context,
                                       const StatisticsInputs &inputs, const ClipProblem &problem,
                                       const cl::Buffer *state)
{
    const CLDeviceDescription &device = compile_context.description();
    const StatisticsTuning tuning = default_statistics_tuning(device);
    CLBuildOptions options = statistics_build_options(problem.sets, device, tuning);
    options.add_option("-DCHANNEL_RANGES");
    _kernel = create_kernel(compile_context, "clip_moments", options.options());
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem.sets, tuning, ItemLimits::Sums);
    _clip = clip_of(problem);
    _state = state;
    configure_internal(_walk->window());
}

void CLSigmaClipKernel::check_ready() const
{
    _walk.value().check_ready();
}

void CLSigmaClipKernel::set_only_active(bool only_active)
{
    _only_active = only_active;
}

void CLSigmaClipKernel::run(const Window &window, cl::CommandQueue &queue)
{
    set_arguments(_kernel, SetWalk::first_free_argument, *_state, _clip.records_at, cl_uint{_only_active});
    for (int wave = window.x().start(); wave < window.x().end(); ++wave)
    {
        _walk->enqueue(queue, _kernel, static_cast<size_t>(wave));
    }
}

void CLSigmaClipKernel::enqueue_step(cl::CommandQueue &queue, Step step, const cl::Buffer &ranks, cl_uint round)
{
    _step.enqueue_items(queue, static_cast<size_t>(_clip.lanes), *_state, ranks, _clip, step, round);
}
} // namespace clstat_v1
} // namespace arm_compute
