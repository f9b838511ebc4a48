#include "src/core/statistics/ElementOrder.h"

#include "arm_compute/core/Utils.h"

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

/** The first order whose value satisfies @p reached, by bisection; one past the last if there is none. */
template <typename Predicate>
int64_t first_order(DataType type, Predicate reached)
{
    int64_t low = all_orders(type).lower;
    int64_t high = all_orders(type).upper + 1;
    while (low < high)
    {
        const int64_t middle =
            low + static_cast<int64_t>((static_cast<uint64_t>(high) - static_cast<uint64_t>(low)) / 2);
        if (reached(value_of_order(type, middle)))
        {
            high = middle;
        }
        else
        {
            low = middle + 1;
        }
    }
    return low;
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

OrderRange orders_within(DataType type, const ValueRange &range)
{
    const int64_t lower = first_order(type, [&](double value) { return value >= range.lower; });
    const int64_t upper = first_order(type, [&](double value) { return value > range.upper; }) - 1;
    // Kernels narrow the bounds to the type, which one past either end would not survive.
    return lower <= upper ? OrderRange{lower, upper} : OrderRange{1, 0};
}

std::optional<int64_t> order_of_value(DataType type, double value)
{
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
