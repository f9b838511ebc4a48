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
    /** One for each channel, or one for all; both or neither. They are in the output's order. Without them, each
     * image's own are used. */
    std::vector<double> mean{};
    std::vector<double> stddev{};

    /** Of the output. NCHW has one channel, and the shape (width, height, channels, images). NHWC has the input's
     *  channels and images; or, as the Arm Compute Library's networks have it, one channel and the shape (channels,
     *  width, height, images). It takes the latter if it has that already, or if there is an input_layout.
     */
    FeatureLayout layout{FeatureLayout::NHWC};
    /** Says that the channels are a dimension, of one of those two shapes. DataLayout::NHWC on the input does too. */
    std::optional<FeatureLayout> input_layout{};
    /** Exchanges the first and the third channel, as from BGR to RGB. */
    bool swap_red_and_blue{false};
    /** The part of each image to write. Unless there is a region, it is also the part that is measured. */
    std::optional<ImageRegion> crop{};
};
} // namespace clstat_v1
} // namespace arm_compute
