#pragma once

#include "src/core/pieces/Question.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How many of one channel's values lie below each of some orders, the edges. A cell lies between two of those. */
class OrderCounts
{
public:
    /** What one pass says. */
    OrderCounts(const Question &question, const Answer &answer, size_t channel);

    /** What two passes say together. Throws if they contradict each other. */
    OrderCounts(const OrderCounts &first, const OrderCounts &second);

    /** The fewest values that can lie in @p range. It is their number if the range ends at edges. */
    uint64_t fewest_in(const OrderRange &range) const;
    uint64_t most_in(const OrderRange &range) const;

    uint64_t total() const
    {
        return _below.back() + nans;
    }

    /** Calls `visit(cell, count)` for each cell that has values and meets @p range, for as long as it returns true. */
    template <typename Visit>
    bool all_cells_in(const OrderRange &range, const Visit &visit) const
    {
        for (size_t cell = range.lower <= range.upper ? cell_of(range.lower) : _edges.size();
             cell + 1 < _edges.size() && _edges[cell] <= range.upper; ++cell)
        {
            const uint64_t count = _below[cell + 1] - _below[cell];
            if (count != 0 && !visit(OrderRange{_edges[cell], _edges[cell + 1] - 1}, count))
            {
                return false;
            }
        }
        return true;
    }

    // These two take a cell's values to be spread evenly over its orders.
    double likely_below(int64_t order) const;
    int64_t likely_order_at(double rank) const;

    uint64_t nans{0};

private:
    size_t cell_of(int64_t order) const;
    uint64_t most_below(int64_t order) const;

    std::vector<int64_t> _edges;
    /** For each edge. */
    std::vector<uint64_t> _below;
};

using ChannelCounts = std::vector<std::shared_ptr<const OrderCounts>>;

/** For each channel of an @p answer. */
ChannelCounts counts_in(const Question &question, const Answer &answer);

/** The @p orders as the edges of a question. */
std::vector<int64_t> as_edges(std::vector<int64_t> orders, DataType type);

/** What a search says if a pass contradicts an earlier one. */
constexpr const char *data_has_changed = "the data has changed since an earlier pass over it, or a piece was left out";
} // namespace clstat_v1
} // namespace arm_compute
