#include "src/core/statistics/ElementOrder.h"

#include "arm_compute/core/Utils.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr int64_t f32_infinity = 0x7f800000;
constexpr int64_t f64_infinity = 0x7ff0000000000000;

/** Built from the fields, since a host that flushes subnormals would lose them in a conversion. */
double widen(int64_t float_bits)
{
    if (float_bits == f32_infinity)
    {
        return std::numeric_limits<double>::infinity();
    }
    constexpr int64_t leading_bit = 1 << 23;
    const int exponent = static_cast<int>(float_bits / leading_bit);
    const auto fraction = static_cast<double>(float_bits % leading_bit);
    return exponent == 0 ? std::ldexp(fraction, -149) : std::ldexp(fraction + leading_bit, exponent - 150);
}

/** The order of the F32 at or above a magnitude, or at or below it. */
int64_t narrow(double magnitude, bool upwards)
{
    if (magnitude > std::numeric_limits<float>::max())
    {
        return upwards || std::isinf(magnitude) ? f32_infinity : f32_infinity - 1;
    }
    constexpr int least_exponent = -126;
    const int exponent = std::max(std::ilogb(magnitude), least_exponent);
    const double units = std::ldexp(magnitude, 23 - exponent);
    return (int64_t{exponent - least_exponent} << 23) +
           static_cast<int64_t>(upwards ? std::ceil(units) : std::floor(units));
}

/** The order of the value of @p type at or above @p value, or at or below it; for an integer, at most one too far. */
int64_t order_near(DataType type, double value, bool upwards)
{
    if (!is_data_type_float(type))
    {
        const auto [lowest, highest] = all_orders(type);
        const double whole = upwards ? std::ceil(value) : std::floor(value);
        const auto order = static_cast<int64_t>(std::clamp(whole, -0x1p40, 0x1p40));
        return upwards ? std::clamp(order, lowest, highest + 1) : std::clamp(order, lowest - 1, highest);
    }
    const double magnitude = std::fabs(value);
    int64_t bits = 0;
    std::memcpy(&bits, &magnitude, sizeof(bits));
    bits = type == DataType::F64 || bits == 0 ? bits : narrow(magnitude, upwards != std::signbit(value));
    return std::signbit(value) ? -bits : bits;
}
} // namespace

bool is_signed_integer(DataType type)
{
    return type == DataType::S8 || type == DataType::S16 || type == DataType::S32;
}

bool is_element_type(DataType type)
{
    return type == DataType::U8 || type == DataType::U16 || type == DataType::U32 || is_signed_integer(type) ||
           is_data_type_float(type);
}

OrderRange all_orders(DataType type)
{
    if (is_data_type_float(type))
    {
        const int64_t infinity = type == DataType::F64 ? f64_infinity : f32_infinity;
        return {-infinity, infinity};
    }
    const int64_t values = int64_t{1} << (8 * data_size_from_type(type));
    return is_signed_integer(type) ? OrderRange{-values / 2, values / 2 - 1} : OrderRange{0, values - 1};
}

unsigned order_bits(DataType type)
{
    return type == DataType::F16 ? 32 : static_cast<unsigned>(8 * data_size_from_type(type));
}

int unit_exponent_of(DataType type)
{
    return type == DataType::F64 ? -1074 : (is_data_type_float(type) ? -149 : 0);
}

int64_t order_from(DataType type, double value)
{
    return order_near(type, value, true);
}

OrderRange orders_within(DataType type, const ValueRange &range)
{
    const int64_t lower = order_near(type, range.lower, true);
    const int64_t upper = order_near(type, range.upper, false);
    // Kernels narrow the bounds to the type, which one past either end would not survive.
    return lower <= upper ? OrderRange{lower, upper} : OrderRange{1, 0};
}

OrderRange orders_selected(DataType type, const ValueRange &range)
{
    return orders_within(type, {round_to_type(range.lower, type), round_to_type(range.upper, type)});
}

std::optional<int64_t> order_of_value(DataType type, double value)
{
    if (std::isnan(value))
    {
        return std::nullopt;
    }
    const OrderRange range = orders_within(type, {value, value});
    return range.lower == range.upper ? std::optional(range.lower) : std::nullopt;
}

double value_of_order(DataType type, int64_t order)
{
    if (!is_data_type_float(type))
    {
        return static_cast<double>(order);
    }
    if (order < all_orders(type).lower || order > all_orders(type).upper)
    {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const int64_t bits = order < 0 ? -order : order;
    double magnitude = 0;
    if (type == DataType::F64)
    {
        std::memcpy(&magnitude, &bits, sizeof(magnitude));
    }
    else
    {
        magnitude = widen(bits);
    }
    return order < 0 ? -magnitude : magnitude;
}

DataType difference_type(DataType type)
{
    return is_data_type_float(type) ? DataType::F64 : DataType::U32;
}
} // namespace clstat_v1
} // namespace arm_compute
