#include "src/core/CL/kernels/CLRankKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// As in cl_kernels/order/search.h.
constexpr size_t max_targets = 128;
constexpr size_t flag_counters = 2;

// With fewer bins for each target, two searches one after the other take fewer passes than one.
constexpr size_t least_bins_per_target = 32;
// Small images get few bins, since a group clears and adds up all of them.
constexpr uint64_t least_bins = 512;

/** Which bits of a key can differ, and what is added to an order to make it one. */
struct KeyFormat
{
    unsigned bits;
    unsigned lowest_bit;
    uint64_t offset;
};

KeyFormat key_format(const SetProblem &problem, CLRankKernel::Keys keys)
{
    const bool is_half = problem.data_type == DataType::F16;
    const auto bits = static_cast<unsigned>(is_half ? 32 : 8 * problem.element_bytes());
    if (keys == CLRankKernel::Keys::Distances)
    {
        return {problem.is_float() ? 64 : bits, 0, 0};
    }
    const bool has_sign = problem.is_float() || is_signed_integer(problem.data_type);
    // F16 travels as F32, whose fraction is 13 bits longer.
    return {bits, is_half ? 13U : 0U, has_sign ? uint64_t{1} << (bits - 1) : 0};
}
} // namespace

size_t CLRankKernel::KernelPass::counters_per_lane() const
{
    return (size_t{is_first != 0 ? 1 : targets} << bits) + flag_counters;
}

void CLRankKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                             const StatisticsInputs &inputs, const SetProblem &problem, const RankLayout &layout,
                             Keys keys, const CountingTuning &tuning, const Buffers *buffers)
{
    const CLDeviceDescription &device = compile_context.description();
    CLBuildOptions options = statistics_build_options(problem, device, tuning.walk);
    options.add_option_if(keys == Keys::Distances, "-DDISTANCES");
    options.add_option_if(buffers->windows != nullptr, "-DCHANNEL_RANGES");
    _kernel = create_kernel(compile_context, "rank_count", options.options());
    _choose = SmallKernel(compile_context, "rank_choose", 256);
    _channels = problem.channels;
    _may_end_early = problem.is_float();
    _buffers = buffers;

    const KeyFormat format = key_format(problem, keys);
    const size_t capacity = tuning.capacity(device, _channels * max_targets * (format.bits > 32 ? 8 : 4));
    const auto bins = static_cast<size_t>(
        std::min<uint64_t>(capacity / _channels - flag_counters, std::max(problem.image_pixels(), least_bins)));
    const size_t pairs = keys == Keys::Values ? layout.quantiles.size() : 1;
    const size_t pairs_at_once = std::min({pairs, max_targets / 2, bins / least_bins_per_target / 2});
    const size_t quantiles_at = checked_product(problem.set_lanes(), layout.record_words());

    size_t lane_counters = 0;
    _passes.clear();
    for (size_t pair = 0; pair < pairs; pair += pairs_at_once)
    {
        KernelPass pass{};
        pass.key_offset = format.offset;
        pass.quantiles_at = quantiles_at + pair;
        pass.searches_at = quantiles_at + layout.quantiles.size();
        pass.record_words = static_cast<cl_uint>(layout.record_words());
        pass.first_pair = static_cast<cl_uint>(keys == Keys::Values ? pair : layout.quantiles.size());
        pass.targets = static_cast<cl_uint>(2 * std::min(pairs_at_once, pairs - pair));
        for (const auto &[shift, bits] : plan_passes(format.bits, format.lowest_bit, pass.targets, bins))
        {
            pass.is_first = shift + bits == format.bits ? 1 : 0;
            pass.shift = shift;
            pass.bits = bits;
            lane_counters = std::max(lane_counters, pass.counters_per_lane());
            _passes.push_back(pass);
        }
    }

    const size_t search_words = 1 + 3 * 2 * pairs_at_once;
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem,
                  tuning.walk_for(_channels * lane_counters, problem.element_bytes()), ItemLimits::None,
                  _channels * (search_words + lane_counters) * sizeof(cl_ulong));
    const size_t lanes = _walk->sets_in(0) * _channels;
    _counter_words = lanes * lane_counters;
    for (KernelPass &pass : _passes)
    {
        pass.counters_at = pass.searches_at + lanes * search_words;
        pass.copies = tuning.copies(_channels * pass.counters_per_lane(), capacity, _walk->values_per_group());
    }
    configure_internal(_walk->window());
}

size_t CLRankKernel::scratch_words() const
{
    return static_cast<size_t>(_passes.front().counters_at) + _counter_words;
}

void CLRankKernel::check_ready() const
{
    _walk.value().check_ready();
}

void CLRankKernel::set_only_active(bool only_active)
{
    for (KernelPass &pass : _passes)
    {
        pass.only_active = only_active ? 1 : 0;
    }
}

void CLRankKernel::run(const Window &window, cl::CommandQueue &queue)
{
    const cl::Buffer &scratch = _buffers->scratch;
    const cl::Buffer &windows = _buffers->windows != nullptr ? *_buffers->windows : scratch;
    clear_words(queue, scratch, static_cast<size_t>(_passes.front().counters_at), _counter_words);
    for (int position = window.x().start(); position < window.x().end(); ++position)
    {
        const auto wave = static_cast<size_t>(position);
        for (const KernelPass &pass : _passes)
        {
            set_arguments(_kernel, SetWalk::first_free_argument, pass, scratch, windows,
                          cl::Local(_channels * pass.counters_per_lane() * pass.copies * sizeof(cl_uint)));
            _walk->enqueue(queue, _kernel, wave);
            _choose.enqueue_groups(queue, _walk->sets_in(wave) * _channels, scratch, windows, pass,
                                   cl_ulong{_walk->first_set(wave)} * _channels, cl_uint{_may_end_early});
        }
    }
}
} // namespace clstat_v1
} // namespace arm_compute
