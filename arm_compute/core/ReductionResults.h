#pragma once

#include "arm_compute/core/StatisticsInfo.h"
#include "arm_compute/core/StatisticsResult.h"
#include "arm_compute/core/WideInteger.h"

#include <cstddef>
#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What one run of CLSum found. For a batch the values cover all images: select one with image(). */
class SumResult
{
public:
    SumResult(StatisticsResult statistics, SumType type);

    size_t num_channels() const;
    size_t num_images() const;
    SumResult image(size_t index) const;
    size_t num_regions() const;
    SumResult region(size_t index) const;

    /** The sum of one channel, rounded once. */
    double operator[](size_t channel) const;

    /** The unrounded sum of one channel of an integer tensor. */
    WideInteger integer(size_t channel) const;

private:
    StatisticsResult _statistics;
    SumType _type;
};

/** What one run of CLNorm found, pooled over channels. For a batch the values cover all images: select one with
 *  image(). The norm of nothing is 0.
 */
class NormResult
{
public:
    NormResult(StatisticsResult statistics, Norm norms);

    size_t num_images() const;
    NormResult image(size_t index) const;
    size_t num_regions() const;
    NormResult region(size_t index) const;

    /** The norm that was configured, relative if that was asked for. Throws if several were. */
    double value() const;

    /** One norm of the image, or of the difference. */
    double absolute(Norm norm) const;

    /** One norm of the difference over that of the second image; 0/0 is 0 and x/0 is infinity. */
    double relative(Norm norm) const;

    /** The number of values that took part. */
    uint64_t count() const;

private:
    StatisticsResult _statistics;
    Norm _norms;
};

/** What one run of CLCountNonZero found. For a batch the values cover all images: select one with image(). */
class CountResult
{
public:
    explicit CountResult(StatisticsResult statistics);

    size_t num_channels() const;
    size_t num_images() const;
    CountResult image(size_t index) const;
    size_t num_regions() const;
    CountResult region(size_t index) const;

    /** The non-zero values of one channel. */
    uint64_t operator[](size_t channel) const;

    /** The non-zero values of all channels. */
    uint64_t total() const;

private:
    StatisticsResult _statistics;
};
} // namespace clstat_v1
} // namespace arm_compute
