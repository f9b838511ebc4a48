#include "arm_compute/core/StatisticsResult.h"

#include "arm_compute/core/Error.h"
#include "src/core/statistics/Records.h"

#include <cfenv>
#include <string>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
StatisticsResult::StatisticsResult(std::shared_ptr<const Impl> impl) : _impl(std::move(impl))
{
}

size_t StatisticsResult::num_channels() const
{
    return _impl->format->problem.channels;
}

size_t StatisticsResult::num_images() const
{
    return _impl->images;
}

ChannelStatistics StatisticsResult::operator[](size_t channel) const
{
    ARM_COMPUTE_ERROR_ON_MSG(channel >= num_channels(), "there is no channel " + std::to_string(channel) +
                                                            " in a result with " + std::to_string(num_channels()));
    return ChannelStatistics(std::make_shared<const ExactTotals>(_impl->totals(channel, 1)));
}

ChannelStatistics StatisticsResult::pooled() const
{
    return ChannelStatistics(std::make_shared<const ExactTotals>(_impl->totals(0, num_channels())));
}

StatisticsResult StatisticsResult::image(size_t index) const
{
    ARM_COMPUTE_ERROR_ON_MSG(index >= num_images(), "there is no image " + std::to_string(index) +
                                                        " in a result with " + std::to_string(num_images()));
    return StatisticsResult(std::make_shared<const Impl>(
        Impl{_impl->format, _impl->words, _impl->first_image + index, 1, _impl->first_region, _impl->regions}));
}

size_t StatisticsResult::num_regions() const
{
    return _impl->regions;
}

std::vector<uint64_t> StatisticsResult::region_counts(size_t channel) const
{
    std::vector<uint64_t> counts(num_regions());
    for (size_t index = 0; index < counts.size(); ++index)
    {
        const int64_t *lane = channel < num_channels() ? _impl->sole_lane(index, channel) : nullptr;
        counts[index] = lane != nullptr ? static_cast<uint64_t>(lane[_impl->format->layout.count.at])
                                        : region(index)[channel].count();
    }
    return counts;
}

std::vector<double> StatisticsResult::region_means(size_t channel) const
{
    const RecordLayout &layout = _impl->format->layout;
    const RecordLayout::Field &sum = layout.plain_sum();
    // Where doubles hold both the sum and the count, dividing those rounds just as the exact arithmetic does.
    const bool may_divide = channel < num_channels() && has_any(_impl->format->problem.info.statistics, from_sum) &&
                            sum.words == 1 && std::fegetround() == FE_TONEAREST;
    constexpr int64_t most_pixels = int64_t{1} << 37;

    std::vector<double> means(num_regions());
    for (size_t index = 0; index < means.size(); ++index)
    {
        const int64_t *lane = may_divide ? _impl->sole_lane(index, channel) : nullptr;
        const int64_t count = lane != nullptr ? lane[layout.count.at] : 0;
        means[index] = count != 0 && count < most_pixels
                           ? static_cast<double>(lane[sum.at]) / static_cast<double>(count)
                           : region(index)[channel].mean();
    }
    return means;
}

StatisticsResult StatisticsResult::region(size_t index) const
{
    ARM_COMPUTE_ERROR_ON_MSG(index >= num_regions(), "there is no region " + std::to_string(index) +
                                                         " in a result with " + std::to_string(num_regions()));
    return StatisticsResult(std::make_shared<const Impl>(
        Impl{_impl->format, _impl->words, _impl->first_image, _impl->images, _impl->first_region + index, 1}));
}
} // namespace clstat_v1
} // namespace arm_compute
