#pragma once

#include "arm_compute/core/HistogramInfo.h"
#include "src/core/statistics/StatisticsProblem.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A problem whose results are for sets of pixels: each image, or the whole batch. */
struct SetProblem : StatisticsProblem
{
    SetProblem(const StatisticsInputInfos &infos, const ReductionScope &scope, bool each_image,
               Statistic statistics = Statistic::Count)
        : StatisticsProblem(infos, make_request(statistics, scope)), per_image(each_image)
    {
    }

    /** Only histograms split their sets into tiles. */
    SetProblem(const StatisticsInputInfos &infos, const HistogramInfo &histogram)
        : StatisticsProblem(infos, make_request(Statistic::Count, histogram)), per_image(histogram.per_image)
    {
    }

    size_t sets() const
    {
        return per_image ? images : 1;
    }

    /** The channels of all sets. */
    size_t set_lanes() const
    {
        return sets() * channels;
    }

    /** The pixels that are read of each image. */
    uint64_t image_pixels() const
    {
        return uint64_t{region.width} * region.height;
    }

    bool per_image;
};
} // namespace clstat_v1
} // namespace arm_compute
