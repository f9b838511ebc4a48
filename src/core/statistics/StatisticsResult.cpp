#include "arm_compute/core/StatisticsResult.h"

#include "arm_compute/core/Error.h"
#include "src/core/statistics/Records.h"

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
    return StatisticsResult(
        std::make_shared<const Impl>(Impl{_impl->format, _impl->words, _impl->first_image + index, 1}));
}
} // namespace clstat_v1
} // namespace arm_compute
