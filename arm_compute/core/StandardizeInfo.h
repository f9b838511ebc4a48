#pragma once

#include "arm_compute/core/FeatureLayout.h"
#include "arm_compute/core/StatisticsInfo.h"

#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLStandardize. The selection and the region choose the pixels that the statistics are taken of. */
struct StandardizeInfo : ReductionScope
{
    /** One for each channel, or one for all; both or neither. Without them, each image's own are used. */
    std::vector<double> mean{};
    std::vector<double> stddev{};

    /** NHWC keeps the input's shape and channels. NCHW has one channel, and the shape (width, height, channels,
     * images). */
    FeatureLayout layout{FeatureLayout::NHWC};
};
} // namespace clstat_v1
} // namespace arm_compute
