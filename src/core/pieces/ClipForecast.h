#pragma once

#include "arm_compute/core/SigmaClipInfo.h"
#include "src/core/pieces/OrderCounts.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
struct MeasuredWindow
{
    OrderRange window;
    ExactTotals sums;
};

/** The sums of a @p window, if the @p counts tell each value by which it differs from a @p measured one. */
std::optional<ExactTotals> sums_from(const MeasuredWindow &measured, const OrderCounts *counts, DataType type,
                                     const OrderRange &window);

/** Where the iterations of clipping are likely to go. A pass that sums these windows, and counts each single order near
 *  these places, will mostly tell all that those iterations need. A wrong forecast only costs further passes.
 */
struct ClipForecast
{
    /** Follows up to so many @p iterations from a @p window, for a type of up to 32 bits. */
    ClipForecast(const SigmaClipInfo &info, DataType type, const OrderCounts &counts, const MeasuredWindow &measured,
                 OrderRange window, uint64_t iterations);

    /** Appends about so @p many edges, around those places where there are values. */
    void add_edges(std::vector<int64_t> &edges, size_t many, DataType type, const OrderCounts &counts) const;

    std::vector<OrderRange> windows;
    /** The orders of the bounds, of the medians, and of the values at a MAD's distance. */
    std::vector<int64_t> places;
};
} // namespace clstat_v1
} // namespace arm_compute
