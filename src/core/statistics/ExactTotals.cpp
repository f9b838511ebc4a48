#include "src/core/statistics/ExactTotals.h"

#include "arm_compute/core/Error.h"

#include <cmath>
#include <string>
#include <tuple>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
void merge_extreme(ExactTotals::Extreme &best, const ExactTotals::Extreme &other, bool maximum)
{
    // Lowest wins: something beats nothing, and NaN beats any number.
    const auto standing = [maximum](const ExactTotals::Extreme &extreme)
    {
        const bool is_number = !std::isnan(extreme.value);
        const double value = maximum ? -extreme.value : extreme.value;
        const PixelLocation &at = extreme.location;
        return std::make_tuple(!extreme.found, is_number, is_number ? value : 0, at.image, at.y, at.x);
    };
    if (standing(other) < standing(best))
    {
        best = other;
    }
}
} // namespace

void ChannelStatistics::Impl::merge(const Impl &other)
{
    ARM_COMPUTE_ERROR_ON_MSG(ddof && other.ddof && ddof != other.ddof,
                             "ChannelStatistics: cannot merge statistics with ddof " + std::to_string(*ddof) + " and " +
                                 std::to_string(*other.ddof) + "; they must have the same");
    ddof = ddof ? ddof : other.ddof;
    available = static_cast<Statistic>(static_cast<uint32_t>(available) & static_cast<uint32_t>(other.available));
    is_integer = is_integer && other.is_integer;

    count += other.count;
    nonzero += other.nonzero;
    has_nan = has_nan || other.has_nan;
    has_positive_infinity = has_positive_infinity || other.has_positive_infinity;
    has_negative_infinity = has_negative_infinity || other.has_negative_infinity;
    sum = sum + other.sum;
    abs_sum = abs_sum + other.abs_sum;
    squares = squares + other.squares;
    merge_extreme(min, other.min, false);
    merge_extreme(max, other.max, true);
}

std::optional<double> ChannelStatistics::Impl::non_finite_magnitude() const
{
    if (has_nan)
    {
        return std::numeric_limits<double>::quiet_NaN();
    }
    if (has_positive_infinity || has_negative_infinity)
    {
        return std::numeric_limits<double>::infinity();
    }
    return std::nullopt;
}
} // namespace clstat_v1
} // namespace arm_compute
