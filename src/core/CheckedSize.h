#pragma once

#include "arm_compute/core/Error.h"

#include <climits>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace arm_compute
{
inline namespace clstat_v1
{
[[noreturn]] inline void throw_size_overflow()
{
    throw_error("the size is too large: it must fit " + std::to_string(sizeof(size_t) * CHAR_BIT) + " bits");
}

inline size_t checked_sum(size_t a, size_t b)
{
    size_t sum = 0;
    if (__builtin_add_overflow(a, b, &sum))
    {
        throw_size_overflow();
    }
    return sum;
}

inline size_t checked_product(size_t a, size_t b)
{
    size_t product = 0;
    if (__builtin_mul_overflow(a, b, &product))
    {
        throw_size_overflow();
    }
    return product;
}

/** The quotient rounded up, with no sum that could overflow. */
template <typename Value, typename Divisor>
constexpr std::common_type_t<Value, Divisor> divide_up(Value value, Divisor divisor)
{
    return value / divisor + (value % divisor != 0 ? 1 : 0);
}

/** @p value as a coordinate of a Window. */
inline int checked_coordinate(uint64_t value)
{
    ARM_COMPUTE_ERROR_ON_MSG(value > INT_MAX, "a window cannot reach " + std::to_string(value) +
                                                  "; its coordinates must be at most " + std::to_string(INT_MAX));
    return static_cast<int>(value);
}
} // namespace clstat_v1
} // namespace arm_compute
