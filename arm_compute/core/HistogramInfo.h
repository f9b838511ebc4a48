#pragma once

#include "arm_compute/core/StatisticsInfo.h"

#include <cstddef>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLHistogram. NaN and values outside the range are never counted. */
struct HistogramInfo : TiledScope
{
    static constexpr size_t max_bins = 65536;

    explicit HistogramInfo(size_t num_bins = 256, std::optional<ValueRange> edges = std::nullopt)
        : bins(num_bins), range(edges)
    {
    }

    /** From 1 to max_bins, of equal width. Each holds its lower edge, and the last its upper edge too. */
    size_t bins;

    /** The first and the last edge. By default they are the least and the greatest finite value that is selected, over
     *  all channels; as in NumPy, they move 0.5 apart if those are equal, and are 0 and 1 if there is none. All tiles
     * share them.
     */
    std::optional<ValueRange> range;

    /** A histogram for each image of a batch, with its own default range, instead of one for all of them together. */
    bool per_image{false};
};
} // namespace clstat_v1
} // namespace arm_compute
