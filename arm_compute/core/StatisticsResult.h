#pragma once

#include "arm_compute/core/ChannelStatistics.h"

#include <cstddef>
#include <memory>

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

    /** The statistics of one channel. For a batch they cover all images: select one with image(). */
    ChannelStatistics operator[](size_t channel) const;

    /** The statistics of all channels together. */
    ChannelStatistics pooled() const;

    /** The result for one image of a batch. Images are numbered along dimension 2 first, then 3. */
    StatisticsResult image(size_t index) const;

    struct Impl;
    explicit StatisticsResult(std::shared_ptr<const Impl> impl);

private:
    friend class NormResult;

    std::shared_ptr<const Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
