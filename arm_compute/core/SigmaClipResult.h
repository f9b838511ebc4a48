#pragma once

#include "arm_compute/core/ChannelStatistics.h"
#include "arm_compute/core/ImageResults.h"
#include "arm_compute/core/Selection.h"

#include <cstdint>
#include <optional>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What sigma clipping left of one channel. If that is nothing, mean, median and deviation are NaN. */
class ClippedChannel
{
public:
    struct Values
    {
        ChannelStatistics kept{};
        uint64_t rejected{0};
        ValueRange bounds{};
        std::optional<double> median{};
    };

    explicit ClippedChannel(Values values) : _values(std::move(values))
    {
    }

    uint64_t count() const
    {
        return _values.kept.count();
    }

    /** The values that clipping removed; not those that were masked, ignored or not finite. */
    uint64_t rejected() const
    {
        return _values.rejected;
    }

    double mean() const
    {
        return _values.kept.mean();
    }

    double stddev() const
    {
        return _values.kept.stddev();
    }

    /** Throws if SigmaClipInfo::with_median was false. */
    double median() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!_values.median, "the median was not computed; set SigmaClipInfo::with_median");
        return *_values.median;
    }

    /** Those of the last iteration that had any value to judge; NaN if none had. */
    ValueRange bounds() const
    {
        return _values.bounds;
    }

    /** The exact sums behind the mean and the deviation, which merge with others. */
    ChannelStatistics statistics() const
    {
        return _values.kept;
    }

private:
    Values _values;
};

using SigmaClipResult = ImageResults<ClippedChannel>;
} // namespace clstat_v1
} // namespace arm_compute
