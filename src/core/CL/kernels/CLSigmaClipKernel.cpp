#include "src/core/CL/kernels/CLSigmaClipKernel.h"

#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/kernels/order/KernelFormat.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
device::ClipStepParameters clip_of(const ClipProblem &problem)
{
    const SigmaClipInfo &info = problem.info;
    const DataType type = problem.sets.data_type;
    const OrderRange selected = orders_selected(type, problem.sets.info.selection.valid_range.value());
    device::ClipStepParameters clip{};
    clip.lowest = selected.lower;
    clip.highest = selected.upper;
    clip.lower_sigma = order_of_double(info.sigma_lower);
    clip.upper_sigma = order_of_double(info.sigma_upper);
    clip.lenient_lower_sigma = order_of_double(lenient_sigma(info.sigma_lower));
    clip.lenient_upper_sigma = order_of_double(lenient_sigma(info.sigma_upper));
    clip.deviations_per_mad = order_of_double(deviations_per_mad);
    clip.lanes = problem.sets.set_lanes();
    clip.records_at = problem.records_at();
    clip.flag_at = problem.flag_at();
    clip.sums = sum_layout_of(type, problem.sums->layout);
    clip.ranked_words = static_cast<uint32_t>(problem.ranks.record_words());
    clip.centers_on_median = info.center == ClipCenter::Median ? 1 : 0;
    clip.spreads_by_mad = info.spread == ClipSpread::MAD ? 1 : 0;
    return clip;
}
} // namespace

void CLSigmaClipKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                  const StatisticsInputs &inputs, const ClipProblem &problem, const cl::Buffer *state,
                                  const CLShortlistKernel::Buffers *shortlist)
{
    _shortlist = shortlist;
    configure_sums(function_name, compile_context, inputs, problem, state);
    _clip.has_shortlist = shortlist != nullptr ? 1 : 0;
    _step = SmallKernel(compile_context, kernels::clip_step, device::MAX_REAL_GROUP_SIZE);
}

void CLSigmaClipKernel::configure_sums(const char *function_name, const CLCompileContext &compile_context,
                                       const StatisticsInputs &inputs, const ClipProblem &problem,
                                       const cl::Buffer *state)
{
    const CLDeviceDescription &device = compile_context.description();
    const StatisticsTuning tuning = default_statistics_tuning(device);
    CLBuildOptions options = statistics_build_options(problem.sets, device, tuning, ItemLimits::Sums);
    options.add_option("-DCHANNEL_RANGES");
    options.add_option_if(_shortlist != nullptr, "-DLISTED");
    _kernel = create_kernel(compile_context, kernels::clip_moments, options.options());
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem.sets,
                  _shortlist != nullptr ? CountingTuning::listed_walk(tuning) : tuning, ItemLimits::Sums);
    _clip = clip_of(problem);
    _state = state;
    configure_internal(_walk->window());
}

void CLSigmaClipKernel::check_ready() const
{
    _walk.value().check_ready();
}

size_t CLSigmaClipKernel::listing_groups() const
{
    return _walk.value().groups_of_only_launch().value_or(0);
}

void CLSigmaClipKernel::set_only_active(bool only_active)
{
    _only_active = only_active;
}

void CLSigmaClipKernel::run(const Window &window, cl::CommandQueue &queue)
{
    set_arguments(_kernel, SetWalk::first_free_argument, *_state, _clip.records_at, cl_uint{_only_active},
                  _shortlist != nullptr ? _shortlist->state : cl::Buffer(),
                  _shortlist != nullptr ? _shortlist->values : cl::Buffer());
    for (int chunk = window.x().start(); chunk < window.x().end(); ++chunk)
    {
        _walk->enqueue(queue, _kernel, static_cast<size_t>(chunk));
    }
}

void CLSigmaClipKernel::enqueue_step(cl::CommandQueue &queue, device::ClipStepKind step, const cl::Buffer &ranks,
                                     cl_uint round)
{
    _step.enqueue_items(queue, static_cast<size_t>(_clip.lanes), *_state, ranks, _clip, static_cast<cl_uint>(step),
                        round, _shortlist != nullptr ? _shortlist->state : cl::Buffer());
}
} // namespace clstat_v1
} // namespace arm_compute
