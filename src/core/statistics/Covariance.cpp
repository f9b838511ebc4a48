#include "arm_compute/core/Covariance.h"

#include "arm_compute/core/Error.h"
#include "src/core/statistics/ExactTotals.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Covariance Covariance::of(const ChannelStatistics &first, const ChannelStatistics &second,
                          const ChannelStatistics &difference, unsigned int ddof)
{
    const ExactTotals &a = *first._impl;
    const ExactTotals &b = *second._impl;
    const ExactTotals &d = *difference._impl;
    for (const ExactTotals *totals : {&a, &b, &d})
    {
        ARM_COMPUTE_ERROR_ON_MSG(!has_any(totals->available, Statistic::SqrSum) ||
                                     (totals != &d && !has_any(totals->available, Statistic::Sum)),
                                 "Covariance: it needs each image's variance, and the squared sum of their difference");
        ARM_COMPUTE_ERROR_ON_MSG(totals->count != a.count,
                                 "Covariance: the three statistics must be of the same pixels");
    }
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    Covariance found{a.count, nan, nan};
    if (a.non_finite_magnitude() || b.non_finite_magnitude() || a.count == 0)
    {
        return found;
    }
    // 2ab = a^2 + b^2 - (a - b)^2, and none of these sums has been rounded.
    const ExactNumber count(a.count);
    const ExactNumber products = (a.squares + b.squares + -d.squares) * ExactNumber::from_double(0.5);
    const ExactNumber joint = count * products + -(a.sum * b.sum);
    const ExactNumber spreads = (count * a.squares + -(a.sum * a.sum)) * (count * b.squares + -(b.sum * b.sum));
    if (a.count > ddof)
    {
        found.covariance = joint.divided_by(count * ExactNumber(a.count - ddof));
    }
    if (!spreads.is_zero())
    {
        found.correlation = (joint * joint).root_of_quotient(spreads) * (joint.is_negative() ? -1 : 1);
    }
    return found;
}
} // namespace clstat_v1
} // namespace arm_compute
