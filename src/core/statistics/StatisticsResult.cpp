#include "arm_compute/core/StatisticsResult.h"

#include "arm_compute/core/Error.h"
#include "src/core/statistics/ElementOrder.h"
#include "src/core/statistics/Records.h"

#include <cfenv>
#include <cmath>
#include <string>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** Below this, a double holds a whole number, and dividing two of them rounds just as the exact arithmetic does. */
constexpr double exact_limit = 0x1p53;

/** What @p quick makes of each region's lane, or, where it cannot, what the exact totals give. */
template <typename Quick>
std::vector<double> of_regions(const StatisticsResult &result, const Records &records, size_t channel,
                               bool may_be_quick, double (ChannelStatistics::*exact)() const, const Quick &quick)
{
    may_be_quick = may_be_quick && !records.format->problem.levels && channel < result.num_channels() &&
                   std::fegetround() == FE_TONEAREST;
    std::vector<double> values(result.num_regions());
    for (size_t index = 0; index < values.size(); ++index)
    {
        const int64_t *lane = may_be_quick ? records.sole_lane(index, channel) : nullptr;
        const bool has_values = lane != nullptr && lane[records.format->layout.count.at] != 0;
        const std::optional<double> value = has_values ? quick(lane) : std::nullopt;
        values[index] = value ? *value : (result.region(index)[channel].*exact)();
    }
    return values;
}

bool has_short_sums(const RecordFormat &format)
{
    return has_any(format.problem.info.statistics, from_sum) && format.layout.plain_sum().words == 1;
}

std::vector<double> extrema_of(const StatisticsResult &result, const Records &records, size_t channel, bool is_max)
{
    const StatisticsProblem &problem = records.format->problem;
    const RecordLayout &layout = records.format->layout;
    const bool may_be_quick = has_any(problem.info.statistics, is_max ? Statistic::Max : Statistic::Min) &&
                              !problem.is_float() && !problem.has_second;
    const size_t extreme = 2 * channel + (is_max ? 1 : 0);
    return of_regions(
        result, records, channel, may_be_quick, is_max ? &ChannelStatistics::max : &ChannelStatistics::min,
        [&](const int64_t *lane)
        {
            const int64_t *extrema = lane - channel * layout.lane_words + layout.sum_words;
            return std::optional(value_of_order(problem.data_type, extrema[extreme * RecordLayout::words_per_extreme]));
        });
}
} // namespace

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

std::vector<double> StatisticsResult::region_sums(size_t channel) const
{
    const size_t sum = _impl->format->layout.plain_sum().at;
    return of_regions(*this, *_impl, channel, has_short_sums(*_impl->format), &ChannelStatistics::sum,
                      [sum](const int64_t *lane) { return std::optional(static_cast<double>(lane[sum])); });
}

std::vector<double> StatisticsResult::region_means(size_t channel) const
{
    const RecordLayout &layout = _impl->format->layout;
    return of_regions(*this, *_impl, channel, has_short_sums(*_impl->format), &ChannelStatistics::mean,
                      [&](const int64_t *lane)
                      {
                          const auto sum = static_cast<double>(lane[layout.plain_sum().at]);
                          const auto count = static_cast<double>(lane[layout.count.at]);
                          return std::fabs(sum) < exact_limit ? std::optional(sum / count) : std::nullopt;
                      });
}

std::vector<double> StatisticsResult::region_variances(size_t channel) const
{
    const RecordLayout &layout = _impl->format->layout;
    const StatisticsInfo &info = _impl->format->problem.info;
    const bool may_be_quick =
        has_short_sums(*_impl->format) && has_any(info.statistics, from_squares) && layout.squares.words <= 2;
    return of_regions(
        *this, *_impl, channel, may_be_quick, &ChannelStatistics::variance,
        [&](const int64_t *lane)
        {
            const auto sum = static_cast<double>(lane[layout.plain_sum().at]);
            const auto count = static_cast<double>(lane[layout.count.at]);
            const double high = layout.squares.words == 2 ? static_cast<double>(lane[layout.squares.at + 1]) : 0;
            const double scaled = count * (static_cast<double>(lane[layout.squares.at]) + 0x1p32 * high);
            const bool is_exact = scaled < exact_limit && count * count < exact_limit && count > info.ddof;
            return is_exact ? std::optional((scaled - sum * sum) / (count * (count - info.ddof))) : std::nullopt;
        });
}

std::vector<double> StatisticsResult::region_minima(size_t channel) const
{
    return extrema_of(*this, *_impl, channel, false);
}

std::vector<double> StatisticsResult::region_maxima(size_t channel) const
{
    return extrema_of(*this, *_impl, channel, true);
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
