#include "arm_compute/core/Half.h"

#include <algorithm>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr int sign_bit = 0x8000;
constexpr int infinity_bits = 0x7c00;
constexpr int nan_bits = 0x7e00;
constexpr int least_exponent = -14;
constexpr int fraction_bits = 10;

int bits_of(double magnitude)
{
    if (!(magnitude < 65520))
    {
        return std::isnan(magnitude) ? nan_bits : infinity_bits;
    }
    const int exponent = std::max(std::ilogb(magnitude), least_exponent);
    // The leading bit, and a carry from rounding, add to the exponent's field.
    return ((exponent - least_exponent) << fraction_bits) +
           static_cast<int>(std::nearbyint(std::ldexp(magnitude, fraction_bits - exponent)));
}
} // namespace

half::half(double value)
    : _bits(static_cast<uint16_t>(bits_of(std::fabs(value)) | (std::signbit(value) ? sign_bit : 0)))
{
}

half::operator float() const
{
    const int bits = _bits & ~sign_bit;
    const int above_least = std::max((bits >> fraction_bits) - 1, 0);
    const float finite = std::ldexp(static_cast<float>(bits - (above_least << fraction_bits)),
                                    above_least + least_exponent - fraction_bits);
    const float special = bits == infinity_bits ? INFINITY : NAN;
    return std::copysign(bits < infinity_bits ? finite : special, bits == _bits ? 1.f : -1.f);
}
} // namespace clstat_v1
} // namespace arm_compute
