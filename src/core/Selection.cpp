#include "arm_compute/core/Selection.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** As in std::numeric_limits, which C++17 lacks for half precision. */
struct FloatFormat
{
    int digits;
    int min_exponent;
    double max;
};

constexpr FloatFormat half_format{11, -13, 65504};
constexpr FloatFormat single_format{std::numeric_limits<float>::digits, std::numeric_limits<float>::min_exponent,
                                    std::numeric_limits<float>::max()};
} // namespace

double round_to_type(double number, DataType type)
{
    if ((type != DataType::F16 && type != DataType::F32) || !std::isfinite(number))
    {
        return number;
    }
    const FloatFormat &format = type == DataType::F16 ? half_format : single_format;
    int exponent = 0;
    static_cast<void>(std::frexp(number, &exponent));
    const int last_place = std::max(exponent, format.min_exponent) - format.digits;
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(number, -last_place)), last_place);
    return rounded == 0 || std::abs(rounded) > format.max ? number : rounded;
}

bool is_selected(double value, DataType type, const Selection &selection)
{
    const auto &ignored = selection.ignored_value;
    const auto &range = selection.valid_range;
    if (ignored && (std::isnan(value) ? std::isnan(*ignored) : value == round_to_type(*ignored, type)))
    {
        return false;
    }
    if (range && !(value >= round_to_type(range->lower, type) && value <= round_to_type(range->upper, type)))
    {
        return false;
    }
    return selection.nan_policy == NanPolicy::Propagate || std::isfinite(value);
}
} // namespace clstat_v1
} // namespace arm_compute
