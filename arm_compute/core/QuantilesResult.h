#pragma once

#include "arm_compute/core/ImageResults.h"

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The order statistics of one channel. All are NaN if nothing was selected, or if a NaN was. */
class ChannelQuantiles
{
public:
    struct Values
    {
        uint64_t count{0};
        std::vector<double> quantiles{};
        std::optional<double> median{};
        std::optional<double> mad{};
    };

    explicit ChannelQuantiles(Values values) : _values(std::move(values))
    {
    }

    uint64_t count() const
    {
        return _values.count;
    }

    /** In the order of QuantilesInfo::quantiles. */
    std::vector<double> quantiles() const
    {
        return _values.quantiles;
    }

    /** Halfway between the middle values, rounded once. Throws unless the quantile 0.5 or the MAD was asked for. */
    double median() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!_values.median, "the median was not computed; ask for the quantile 0.5");
        return *_values.median;
    }

    /** The median of `|x - median|`, not scaled. Throws unless it was asked for.
     *
     * It is exact where the differences of values fit a `double`, as all those of integers do, and else within 1 ulp.
     */
    double mad() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!_values.mad, "the MAD was not computed; set QuantilesInfo::with_mad");
        return *_values.mad;
    }

private:
    Values _values;
};

using QuantilesResult = ImageResults<ChannelQuantiles>;
} // namespace clstat_v1
} // namespace arm_compute
