#include "src/core/pieces/OrderCounts.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
OrderCounts::OrderCounts(const Question &question, const Answer &answer, size_t channel)
    : nans(answer.counts[channel] + answer.counts[question.edges.size() * answer.channels + channel]),
      _edges(question.edges)
{
    uint64_t count = 0;
    for (size_t edge = 0; edge < _edges.size(); ++edge)
    {
        count += edge == 0 ? 0 : answer.counts[edge * answer.channels + channel];
        _below.push_back(count);
    }
}

OrderCounts::OrderCounts(const OrderCounts &first, const OrderCounts &second) : nans(first.nans)
{
    // Both end with the same edge.
    for (size_t i = 0, j = 0; i < first._edges.size() && j < second._edges.size();)
    {
        const bool in_first = first._edges[i] <= second._edges[j];
        const bool in_second = second._edges[j] <= first._edges[i];
        const uint64_t below = in_first ? first._below[i] : second._below[j];
        ARM_COMPUTE_ERROR_ON_MSG((in_second && second._below[j] != below) || (!_below.empty() && below < _below.back()),
                                 data_has_changed);
        _edges.push_back(in_first ? first._edges[i] : second._edges[j]);
        _below.push_back(below);
        i += in_first ? 1 : 0;
        j += in_second ? 1 : 0;
    }
}

size_t OrderCounts::cell_of(int64_t order) const
{
    return static_cast<size_t>(std::upper_bound(_edges.begin(), _edges.end(), order) - _edges.begin()) - 1;
}

uint64_t OrderCounts::most_below(int64_t order) const
{
    return _below[static_cast<size_t>(std::lower_bound(_edges.begin(), _edges.end(), order) - _edges.begin())];
}

uint64_t OrderCounts::fewest_in(const OrderRange &range) const
{
    const uint64_t before = most_below(range.lower);
    return std::max(_below[cell_of(range.upper + 1)], before) - before;
}

uint64_t OrderCounts::most_in(const OrderRange &range) const
{
    return range.lower > range.upper ? 0 : most_below(range.upper + 1) - _below[cell_of(range.lower)];
}

double OrderCounts::likely_below(int64_t order) const
{
    const size_t cell = std::min(cell_of(order), _edges.size() - 2);
    const double share =
        static_cast<double>(order - _edges[cell]) / static_cast<double>(_edges[cell + 1] - _edges[cell]);
    return static_cast<double>(_below[cell]) + share * static_cast<double>(_below[cell + 1] - _below[cell]);
}

int64_t OrderCounts::likely_order_at(double rank) const
{
    const auto whole = static_cast<uint64_t>(std::max(rank, 0.0));
    const auto cell =
        static_cast<size_t>(std::upper_bound(_below.begin(), _below.end() - 1, whole) - _below.begin()) - 1;
    const auto count = static_cast<double>(std::max<uint64_t>(_below[cell + 1] - _below[cell], 1));
    const double share = std::clamp((rank - static_cast<double>(_below[cell])) / count, 0.0, 1.0);
    return _edges[cell] + static_cast<int64_t>(share * static_cast<double>(_edges[cell + 1] - 1 - _edges[cell]));
}

ChannelCounts counts_in(const Question &question, const Answer &answer)
{
    ChannelCounts counts;
    for (size_t channel = 0; channel < answer.channels; ++channel)
    {
        counts.push_back(std::make_shared<const OrderCounts>(question, answer, channel));
    }
    return counts;
}

std::vector<int64_t> as_edges(std::vector<int64_t> orders, DataType type)
{
    orders.push_back(all_orders(type).lower);
    orders.push_back(all_orders(type).upper + 1);
    // They come in ascending and descending runs, on which std::sort() can be ten times slower.
    std::stable_sort(orders.begin(), orders.end());
    orders.erase(std::unique(orders.begin(), orders.end()), orders.end());
    return orders;
}
} // namespace clstat_v1
} // namespace arm_compute
