// What may change between runs: whatever takes the same kernels and as many results.
#pragma once

#include "src/core/statistics/StatisticsProblem.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
inline void check_retargetable(const char *name, bool is_configured)
{
    ARM_COMPUTE_ERROR_ON_MSG(!is_configured,
                             std::string(name) + ": not configured; call configure() before changing its options");
}

inline void check_same_rules(const char *name, const Selection &old, const Selection &next)
{
    ARM_COMPUTE_ERROR_ON_MSG(old.valid_range.has_value() != next.valid_range.has_value() ||
                                 old.ignored_value.has_value() != next.ignored_value.has_value() ||
                                 old.nan_policy != next.nan_policy,
                             std::string(name) + ": a new selection must keep the NaN policy, and have a range or an "
                                                 "ignored value if and only if configure() was given one");
}

inline void check_same_plan(const char *name, const StatisticsProblem &old, const StatisticsProblem &next)
{
    check_same_rules(name, old.info.selection, next.info.selection);
    ARM_COMPUTE_ERROR_ON_MSG(next.tiles() != old.tiles(),
                             name + (": the new region has " + std::to_string(next.tiles())) +
                                 " tiles; it must have the " + std::to_string(old.tiles()) + " of configure()");
    ARM_COMPUTE_ERROR_ON_MSG(next.info.region && next.region.width * next.region.height == 0,
                             std::string(name) + ": the region must have pixels");
}
} // namespace clstat_v1
} // namespace arm_compute
