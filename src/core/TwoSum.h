#pragma once

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What rounding takes from `a + b`, which must be finite. */
inline double lost_in_sum(double a, double b)
{
    const double sum = a + b;
    return std::fabs(a) >= std::fabs(b) ? b - (sum - a) : a - (sum - b);
}
} // namespace clstat_v1
} // namespace arm_compute
