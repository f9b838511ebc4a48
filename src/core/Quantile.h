#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Of a few values on the host, which it reorders. It drops NaN, and gives NaN for none. */
inline double quantile_of(std::vector<double> &values, double share)
{
    values.erase(std::remove_if(values.begin(), values.end(), [](double x) { return std::isnan(x); }), values.end());
    if (values.empty())
    {
        return NAN;
    }
    const double place = share * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<ptrdiff_t>(place);
    std::nth_element(values.begin(), below, values.end());
    const double rest = place - std::floor(place);
    return rest == 0 ? *below : *below + rest * (*std::min_element(below + 1, values.end()) - *below);
}

inline double median_of(std::vector<double> &values)
{
    return quantile_of(values, 0.5);
}
} // namespace clstat_v1
} // namespace arm_compute
