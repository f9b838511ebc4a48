#include "src/core/pieces/RankSearch.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"
#include "src/core/Limbs.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t first_bits = 16;

/** The first pass counts the orders that differ only in so many bits together. */
size_t first_shift(DataType type)
{
    return std::max<size_t>(order_bits(type), first_bits) - first_bits;
}

/** The bits of their keys that a later pass decides for so many @p brackets, with some 2^17 cuts in all. */
size_t bits_in_pass(size_t brackets)
{
    constexpr size_t fewest = 4;
    return std::clamp(first_bits + 1 - std::min(static_cast<size_t>(bit_length(brackets - 1)), first_bits), fewest,
                      first_bits);
}
} // namespace

std::vector<int64_t> RankSearch::first_edges(DataType type)
{
    std::vector<int64_t> edges;
    const auto [lowest, highest] = all_orders(type);
    for (uint64_t i = 0; i <= orders_between(lowest, highest) >> first_shift(type); ++i)
    {
        edges.push_back(order_after(lowest, i << first_shift(type)));
    }
    return as_edges(std::move(edges), type);
}

size_t RankSearch::most_later_passes(DataType type, const RankLayout &layout, size_t channels)
{
    const size_t bits = bits_in_pass(2 * std::max<size_t>(layout.quantiles.size() * channels, 1));
    const size_t distance_bits = !layout.with_mad || first_shift(type) == 0 ? 0 : (is_data_type_float(type) ? 64 : 32);
    return divide_up(first_shift(type), bits) +
           divide_up(distance_bits, bits_in_pass(2 * std::max<size_t>(channels, 1)));
}

RankSearch::RankSearch(const RankLayout &layout, const std::vector<OrderRange> &windows, DataType type,
                       const ChannelCounts &known)
    : _type(type), _with_mad(layout.with_mad)
{
    for (const OrderRange &window : windows)
    {
        const auto &counts = known.at(_channels.size());
        Channel &channel = _channels.emplace_back(Channel{window, counts, std::vector<int64_t>(layout.record_words())});
        const uint64_t count = counts->most_in(window) + counts->nans;
        channel.record[device::RANKED_COUNT_AT] = static_cast<int64_t>(count);
        channel.record[device::RANKED_HAS_NAN_AT] = counts->nans != 0 ? 1 : 0;
        if (count != 0 && counts->nans == 0)
        {
            open(channel, device::RANKED_PAIRS_AT, RankKeys(_type, window), layout.quantiles);
        }
    }
}

void RankSearch::open(Channel &channel, size_t first_word, const RankKeys &keys, const std::vector<double> &quantiles)
{
    channel.first_word = first_word;
    channel.keys = keys;
    for (const double quantile : quantiles)
    {
        const double position = static_cast<double>(channel.record[device::RANKED_COUNT_AT] - 1) * quantile;
        for (const double rank : {std::floor(position), std::ceil(position)})
        {
            channel.brackets.push_back({static_cast<uint64_t>(rank), 0, keys.highest()});
        }
    }
    narrow(channel, *channel.first_counts);
}

void RankSearch::narrow(Channel &channel, const OrderCounts &counts)
{
    const RankKeys keys = channel.keys.value();
    for (Bracket &bracket : channel.brackets)
    {
        // The rank's key is the last that has no more than so many keys below it.
        const uint64_t rank = bracket.rank;
        bracket.lowest = last_where(bracket.lowest, bracket.highest,
                                    [&](uint64_t key) { return counts.most_in(keys.less_than(key)) <= rank; });
        bracket.highest = last_where(bracket.lowest, bracket.highest,
                                     [&](uint64_t key) { return counts.fewest_in(keys.less_than(key)) <= rank; });
    }
    if (std::any_of(channel.brackets.begin(), channel.brackets.end(),
                    [](const Bracket &bracket) { return bracket.lowest < bracket.highest; }))
    {
        return;
    }

    const bool has_values = channel.first_word == device::RANKED_PAIRS_AT;
    size_t word = channel.first_word;
    for (const Bracket &bracket : std::exchange(channel.brackets, {}))
    {
        channel.record[word++] = order_after(has_values ? channel.window.lower : 0, bracket.lowest);
    }
    const OrderRange middle{channel.record[device::RANKED_PAIRS_AT], channel.record[device::RANKED_PAIRS_AT + 1]};
    if (has_values && _with_mad && std::isfinite(value_of_order(_type, middle.lower)) &&
        std::isfinite(value_of_order(_type, middle.upper)))
    {
        open(channel, word, RankKeys(_type, channel.window, middle), {0.5});
    }
}

std::vector<int64_t> RankSearch::next_edges() const
{
    std::set<std::tuple<size_t, uint64_t, uint64_t>> distinct;
    for (size_t channel = 0; channel < _channels.size(); ++channel)
    {
        for (const Bracket &bracket : _channels[channel].brackets)
        {
            if (bracket.lowest < bracket.highest)
            {
                distinct.emplace(channel, bracket.lowest, bracket.highest);
            }
        }
    }
    std::vector<int64_t> edges;
    for (const auto &[channel, lowest, highest] : distinct)
    {
        const RankKeys &keys = _channels[channel].keys.value();
        // Equal shares of the bits that are left make the fewest edges.
        const auto bits = static_cast<size_t>(bit_length(highest - lowest));
        const size_t shift = bits - divide_up(bits, divide_up(bits, bits_in_pass(distinct.size())));
        const uint64_t parts = ((highest - lowest) >> shift) + 1;
        for (uint64_t cut = 0; cut <= parts; ++cut)
        {
            const OrderRange nearer = keys.less_than(cut < parts ? lowest + (cut << shift) : highest + 1);
            edges.insert(edges.end(), {nearer.lower, nearer.upper + 1});
        }
    }
    return edges.empty() ? edges : as_edges(std::move(edges), _type);
}

void RankSearch::advance(const ChannelCounts &known)
{
    for (size_t index = 0; index < _channels.size(); ++index)
    {
        if (Channel &channel = _channels[index]; !channel.brackets.empty())
        {
            const OrderCounts &counts = *known.at(index);
            const auto holds_rank = [&counts, keys = channel.keys.value()](const Bracket &bracket)
            {
                return counts.fewest_in(keys.less_than(bracket.lowest)) <= bracket.rank &&
                       bracket.rank < counts.most_in(keys.less_than(bracket.highest + 1));
            };
            ARM_COMPUTE_ERROR_ON_MSG(counts.total() != channel.first_counts->total() ||
                                         !std::all_of(channel.brackets.begin(), channel.brackets.end(), holds_rank),
                                     data_has_changed);
            narrow(channel, counts);
        }
    }
}

const std::vector<int64_t> &RankSearch::record(size_t channel) const
{
    return _channels.at(channel).record;
}
} // namespace clstat_v1
} // namespace arm_compute
