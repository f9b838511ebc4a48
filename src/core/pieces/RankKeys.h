#pragma once

#include "src/core/statistics/ElementOrder.h"

#include <cstdint>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Unsigned numbers by which the values in a window are ranked: by size, or by distance from the median. */
class RankKeys
{
public:
    /** A value's key is how many orders it lies above the window's first. */
    RankKeys(DataType type, const OrderRange &window);

    /** The keys of distances from the nearer of the @p middle values, as in cl_kernels/rank_count.cl. */
    RankKeys(DataType type, const OrderRange &window, const OrderRange &middle);

    /** No key is greater. */
    uint64_t highest() const;

    /** The orders in the window whose keys are less than @p key. If there are none, `upper` is `lower - 1`. */
    OrderRange less_than(uint64_t key) const;

private:
    uint64_t distance_key(int64_t order, int64_t middle) const;
    /** How many orders lie in the window on one @p side, -1 or 1, of @p middle, and have a key below @p key. */
    uint64_t reach(int64_t middle, int side, uint64_t key) const;

    DataType _type;
    OrderRange _window;
    std::optional<OrderRange> _middle;
};

/** The greatest number from @p lowest to @p highest that @p holds is true of. It must be of the lowest, and once false
 *  stay so.
 */
template <typename Predicate>
uint64_t last_where(uint64_t lowest, uint64_t highest, const Predicate &holds)
{
    while (lowest < highest)
    {
        const uint64_t middle = highest - (highest - lowest) / 2;
        if (holds(middle))
        {
            lowest = middle;
        }
        else
        {
            highest = middle - 1;
        }
    }
    return lowest;
}

/** Orders are up to 2^64 apart, which only unsigned arithmetic holds. */
inline uint64_t orders_between(int64_t lower, int64_t upper)
{
    return static_cast<uint64_t>(upper) - static_cast<uint64_t>(lower);
}

inline int64_t order_after(int64_t order, uint64_t steps, int side = 1)
{
    return static_cast<int64_t>(static_cast<uint64_t>(order) + (side > 0 ? steps : 0 - steps));
}
} // namespace clstat_v1
} // namespace arm_compute
