#pragma once

#include "arm_compute/core/ChannelStatistics.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What one run of CLStatistics found. Cheap to copy; it outlives later runs and the function itself.
 *
 * It holds the exact totals of each image, which are rounded only when asked for.
 */
class StatisticsResult
{
public:
    size_t num_channels() const;
    size_t num_images() const;
    /** The tiles of a grid, or the labelled regions; else 1. */
    size_t num_regions() const;

    /** The statistics of one channel. They cover all images and regions: select one with image() or region(). */
    ChannelStatistics operator[](size_t channel) const;

    /** The statistics of all channels together. */
    ChannelStatistics pooled() const;

    /** The result for one image of a batch. Images are numbered along dimension 2 first, then 3. */
    StatisticsResult image(size_t index) const;

    /** The result for one tile or label. Locations still count from the image's corner. */
    StatisticsResult region(size_t index) const;

    /** One statistic of one channel, for every region: the same as through region(), and for integers far quicker. */
    std::vector<uint64_t> region_counts(size_t channel = 0) const;
    std::vector<double> region_sums(size_t channel = 0) const;
    std::vector<double> region_means(size_t channel = 0) const;
    std::vector<double> region_variances(size_t channel = 0) const;
    std::vector<double> region_minima(size_t channel = 0) const;
    std::vector<double> region_maxima(size_t channel = 0) const;

    struct Impl;
    explicit StatisticsResult(std::shared_ptr<const Impl> impl);

private:
    friend class NormResult;

    std::shared_ptr<const Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
