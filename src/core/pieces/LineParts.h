#pragma once

#include "arm_compute/core/LineMoments.h"

#include <array>
#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Each list has a number for each line, or none if the statistics can do without it. */
struct LineMoments::Impl
{
    struct Extremes
    {
        std::vector<double> values{};
        std::vector<int64_t> indices{};
    };

    uint64_t count_of(size_t line) const
    {
        return counts[counts.size() == 1 ? 0 : line];
    }

    /** None for the moments of no piece. */
    Statistic statistics{};
    size_t lines{0};
    /** A single one if all lines have the same, since a worker may hold many parts. */
    std::vector<uint64_t> counts{};

    /** Integers have these in place of the next three. */
    std::vector<WideInteger> integer_sums{};
    std::vector<double> sums{};
    std::vector<double> means{};
    /** What rounding took from the means. The gaps between those decide the deviation of the whole. */
    std::vector<double> remainders{};

    /** The population's. */
    std::vector<double> deviations{};
    /** Minima, then maxima. */
    std::array<Extremes, 2> extremes{};
};

using LineParts = LineMoments::Impl;
} // namespace clstat_v1
} // namespace arm_compute
