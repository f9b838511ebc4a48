#include "src/core/CL/kernels/CLRankKernel.h"

#include "src/core/CL/CreateKernel.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// With fewer bins for each target, two searches one after the other take fewer passes than one.
constexpr size_t least_bins_per_target = 32;
// Small images get few bins, since a group clears and adds up all of them.
constexpr uint64_t least_bins = 512;
constexpr uint64_t bins_for_shortlist = 16384;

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

void CLRankKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                             const StatisticsInputs &inputs, const SetProblem &problem, const RankLayout &layout,
                             Keys keys, const CountingTuning &tuning, const Buffers *buffers)
{
    const CLDeviceDescription &device = compile_context.description();
    CLBuildOptions options = tuning.build_options(problem, device);
    // 8 bits are found in one pass.
    const bool may_narrow = tuning.max_narrowing_groups != 0 && problem.element_bytes() > 1;
    options.add_option_if(may_narrow, "-DNARROWS");
    options.add_option_if(keys == Keys::Distances, "-DDISTANCES");
    options.add_option_if(buffers->windows != nullptr, "-DCHANNEL_RANGES");
    options.add_option_if(buffers->shortlist != nullptr, "-DLISTED");
    _kernel = create_kernel(compile_context, kernels::rank_count, options.options());
    _choose = SmallKernel(compile_context, kernels::rank_choose, device::MAX_BIN_SEGMENTS);
    _buffers = buffers;

    const size_t channels = problem.channels;
    const KeyFormat format = key_format(problem, keys);
    const size_t slot_key_bytes = channels * device::MAX_RANK_TARGETS * (format.bits > 32 ? 8 : 4);
    const size_t capacity =
        tuning.capacity(device, slot_key_bytes + (may_narrow ? sizeof(device::NarrowingMemory) : 0));
    const uint64_t worthwhile_bins = buffers->shortlist != nullptr ? bins_for_shortlist : problem.image_pixels();
    const auto bins = static_cast<size_t>(
        std::min<uint64_t>(capacity / channels - device::FLAG_COUNTERS, std::max(worthwhile_bins, least_bins)));
    const size_t pairs = keys == Keys::Values ? layout.quantiles.size() : 1;
    const size_t pairs_at_once =
        std::min({pairs, size_t{device::MAX_RANK_TARGETS} / 2, bins / least_bins_per_target / 2});

    size_t lane_counters = 0;
    _passes.clear();
    for (size_t pair = 0; pair < pairs; pair += pairs_at_once)
    {
        device::RankPassParameters pass{};
        pass.key_offset = format.offset;
        pass.search_copies = 1;
        pass.channels = static_cast<uint32_t>(channels);
        pass.targets = static_cast<uint32_t>(2 * std::min(pairs_at_once, pairs - pair));
        pass.first_quantile = static_cast<uint32_t>(pair);
        pass.first_pair = static_cast<uint32_t>(keys == Keys::Values ? pair : layout.quantiles.size());
        pass.record_words = static_cast<uint32_t>(layout.record_words());
        pass.may_end_early = problem.is_float() ? 1 : 0;
        for (const auto &[shift, bits] : plan_passes(format.bits, format.lowest_bit, pass.targets, bins))
        {
            const bool is_first = shift + bits == format.bits;
            pass.digit.counters_per_lane = ((is_first ? 1 : pass.targets) << bits) + device::FLAG_COUNTERS;
            pass.digit.is_first = is_first ? 1 : 0;
            pass.digit.shift = shift;
            pass.digit.bits = bits;
            pass.is_last_digit = shift == format.lowest_bit ? 1 : 0;
            lane_counters = std::max<size_t>(lane_counters, pass.digit.counters_per_lane);
            _passes.push_back(pass);
        }
    }

    const StatisticsTuning walk = tuning.walk_for(channels * lane_counters, problem.element_bytes());
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem,
                  buffers->shortlist != nullptr ? CountingTuning::listed_walk(walk) : walk, ItemLimits::None,
                  channels * (2 * pairs_at_once * sizeof(device::RankTarget) + lane_counters * sizeof(cl_ulong)));
    // A shortlist has a few percent of the values.
    const uint64_t group_values = _walk->values_per_group() / (buffers->shortlist != nullptr ? 32 : 1);
    for (device::RankPassParameters &pass : _passes)
    {
        pass.copies = tuning.copies(channels * pass.digit.counters_per_lane, capacity, group_values);
    }
    const size_t sets = _walk->sets_in(0);
    _search_targets = sets * channels * 2 * pairs_at_once;
    _counter_words = sets * channels * lane_counters;
    if (const std::optional<size_t> groups = _walk->groups_of_only_launch();
        may_narrow && sets != 0 && groups && *groups <= tuning.max_narrowing_groups)
    {
        narrow_in_groups(*groups / sets, sets * channels);
    }
    configure_internal(_walk->window());
}

void CLRankKernel::narrow_in_groups(size_t groups_per_set, size_t lanes)
{
    _search_targets *= groups_per_set;
    for (size_t i = 0; i < _passes.size(); ++i)
    {
        device::RankPassParameters &pass = _passes[i];
        pass.search_copies = static_cast<uint32_t>(groups_per_set);
        if (pass.digit.is_first == 0)
        {
            // Some groups still read the previous digit's counters while others add to this one's.
            pass.previous = _passes[i - 1].digit;
            pass.earlier_counters = _passes[i - 1].earlier_counters + pass.previous.counters_per_lane;
            pass.digit.counters_at = static_cast<uint32_t>(lanes * pass.earlier_counters);
            _counter_words = std::max(_counter_words, pass.digit.counters_at + lanes * pass.digit.counters_per_lane);
        }
    }
}

size_t CLRankKernel::search_targets() const
{
    return _search_targets;
}

size_t CLRankKernel::counter_words() const
{
    return _counter_words;
}

void CLRankKernel::check_ready() const
{
    _walk.value().check_ready();
}

size_t CLRankKernel::listing_groups() const
{
    return _walk.value().groups_of_only_launch().value_or(0);
}

void CLRankKernel::set_round(const Round &round)
{
    for (device::RankPassParameters &pass : _passes)
    {
        pass.round = _buffers->shortlist != nullptr ? round.number : 0;
        pass.only_active = round.only_active ? 1 : 0;
        pass.is_retry = round.is_retry ? 1 : 0;
    }
}

void CLRankKernel::run(const Window &window, cl::CommandQueue &queue)
{
    const Buffers &buffers = *_buffers;
    const cl::Buffer &windows = buffers.windows != nullptr ? *buffers.windows : buffers.records;
    const cl::Buffer &list = buffers.shortlist != nullptr ? buffers.shortlist->state : buffers.quantiles;
    const cl::Buffer &listed = buffers.shortlist != nullptr ? buffers.shortlist->values : buffers.quantiles;
    for (int position = window.x().start(); position < window.x().end(); ++position)
    {
        const auto chunk = static_cast<size_t>(position);
        for (size_t i = 0; i < _passes.size(); ++i)
        {
            const device::RankPassParameters &pass = _passes[i];
            set_arguments(_kernel, SetWalk::first_free_argument, pass, buffers.searches, buffers.counters,
                          buffers.quantiles, buffers.records, windows, list, listed,
                          cl::Local(sizeof(cl_uint) * pass.channels * pass.digit.counters_per_lane * pass.copies));
            _walk->enqueue(queue, _kernel, chunk);
            if (i + 1 == _passes.size() || _passes[i + 1].previous.bits == 0)
            {
                _choose.enqueue_groups(queue, _walk->sets_in(chunk) * pass.channels, _walk->argument_for(chunk), pass,
                                       buffers.searches, buffers.counters, buffers.quantiles, buffers.records, windows,
                                       list);
            }
        }
    }
}
} // namespace clstat_v1
} // namespace arm_compute
