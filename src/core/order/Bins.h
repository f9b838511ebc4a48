#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/core/HistogramResult.h"
#include "src/core/statistics/Levels.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Whether the bins and the range of @p info make a histogram. Messages start with @p function_name. */
Status validate_bins(const char *function_name, const HistogramInfo &info);

/** The counts of each value of an 8-bit type, from its lowest on, for one lane after another. */
struct ByteCounts
{
    const int64_t *counts;
    int lowest_value;
    /** If the bytes are quantised codes, ranges and bins are of their real values. */
    std::optional<Levels> levels{};

    /** That a count is of. */
    double value_at(int place) const;

    /** The default range of the first @p lanes together. */
    ValueRange default_range(size_t lanes) const;

    /** The histogram of one @p lane. */
    ChannelHistogram in_bins(size_t lane, size_t bins, const ValueRange &range) const;
};
} // namespace clstat_v1
} // namespace arm_compute
