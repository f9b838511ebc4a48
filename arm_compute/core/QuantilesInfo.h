#pragma once

#include "arm_compute/core/StatisticsInfo.h"

#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What a quantile is where it falls between two values. The names and rules are NumPy's. */
enum class QuantileMethod
{
    Linear,
    Lower,
    Higher,
    Nearest /**< Halfway between two values, the one of even rank. */
};

/** Options of CLQuantiles. */
struct QuantilesInfo : ReductionScope
{
    explicit QuantilesInfo(std::vector<double> wanted = {0.5}) : quantiles(std::move(wanted))
    {
    }

    /** Each from 0 to 1, in any order. */
    std::vector<double> quantiles;

    /** For @p quantiles only: a median, and the one inside a MAD, is always halfway between the middle values. */
    QuantileMethod method{QuantileMethod::Linear};

    /** Also find the median, and the median of the absolute deviations from it. Along an axis, outputs decide that. */
    bool with_mad{false};

    /** Without axes: a result for each image of a batch, instead of one for all of them together. */
    bool per_image{false};
};
} // namespace clstat_v1
} // namespace arm_compute
