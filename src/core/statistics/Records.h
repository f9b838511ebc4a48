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
    /** The totals of a range of lanes, over all these images. */
    ExactTotals totals(size_t first_lane, size_t lanes) const;

    std::shared_ptr<const RecordFormat> format;
    std::shared_ptr<const int64_t> words; /**< Of the whole batch. */
    size_t first_image;
    size_t images;
};

using Records = StatisticsResult::Impl;
} // namespace clstat_v1
} // namespace arm_compute
