#pragma once

#include "arm_compute/core/ChannelStatistics.h"
#include "arm_compute/core/StatisticsInfo.h"
#include "src/core/ExactNumber.h"

#include <cstdint>
#include <limits>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
class BytesReader;
class BytesWriter;

/** What ChannelStatistics holds. The default is the empty set. */
struct ChannelStatistics::Impl
{
    struct Extreme
    {
        double value{std::numeric_limits<double>::quiet_NaN()};
        PixelLocation location{};
        bool found{false};
    };

    void merge(const Impl &other);

    /** The stored form, after its header. */
    void write(BytesWriter &writer) const;
    static Impl read(BytesReader &reader);

    /** NaN or infinity if that is what a sum of magnitudes or squares comes to. */
    std::optional<double> non_finite_magnitude() const;

    Statistic available{Statistic::All}; /**< Of Count, Sum, AbsSum, SqrSum, Min, Max and NonZero. */
    bool is_integer{true};
    std::optional<unsigned int> ddof;

    uint64_t count{0};
    uint64_t nonzero{0};

    // The sums cover the finite values, and these flags the others.
    bool has_nan{false};
    bool has_positive_infinity{false};
    bool has_negative_infinity{false};
    ExactNumber sum;
    ExactNumber abs_sum;
    ExactNumber squares;

    Extreme min;
    Extreme max;
};

using ExactTotals = ChannelStatistics::Impl;
} // namespace clstat_v1
} // namespace arm_compute
