#pragma once

#include "arm_compute/core/StatisticsResult.h"
#include "src/core/statistics/ExactTotals.h"
#include "src/core/statistics/RecordLayout.h"

#include <cstdint>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** All that it takes to read a record. */
struct RecordFormat
{
    explicit RecordFormat(const StatisticsProblem &of) : problem(of), layout(of)
    {
    }

    StatisticsProblem problem;
    RecordLayout layout;
};

/** What StatisticsResult holds: the records of some of a run's images, as the device left them. */
struct StatisticsResult::Impl
{
    /** The totals of a range of lanes, over all these images and regions. */
    ExactTotals totals(size_t first_lane, size_t lanes) const;

    /** A lane of the one record that covers a region, which counts from the first; null if it has several or none. */
    const int64_t *sole_lane(size_t region, size_t lane) const;

    std::shared_ptr<const RecordFormat> format;
    std::shared_ptr<const int64_t> words; /**< Of the whole batch. */
    size_t first_image;
    size_t images;
    size_t first_region;
    size_t regions;
};

using Records = StatisticsResult::Impl;
} // namespace clstat_v1
} // namespace arm_compute
