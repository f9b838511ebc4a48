/* Adds any float, exactly, straight to a group's digits.
 *
 * Bit 0 of a sum weighs the smallest subnormal, and bit 0 of the squares its square.
 */
#ifndef CLSTAT_STATISTICS_FLOAT_DIGITS_H
#define CLSTAT_STATISTICS_FLOAT_DIGITS_H

#include "statistics/digits.h"
#include "statistics/sample.h"

#define SIGNIFICAND_DIGITS (FRACTION_BITS == 52 ? 5 : 3)

INLINE order_t signed_significand(number_t x)
{
    return is_negative(x) ? -(order_t)significand_of(x) : (order_t)significand_of(x);
}

INLINE void add_float(local digit_t *digits, uint field, number_t x)
{
    add_wide(digits, field, signed_significand(x), scale_of(x), SIGNIFICAND_DIGITS, ALONE);
}

/* Adds |x * y| * 2^doublings to the squares, or subtracts it. */
INLINE void add_product(local digit_t *digits, number_t x, number_t y, uint doublings, bool subtract)
{
    const uint bit = scale_of(x) + scale_of(y) + doublings;
    const ulong product = (ulong)significand_of(x) * significand_of(y);
#if FRACTION_BITS == 52
    const long low = product & ((1UL << 53) - 1);
    const long high = mul_hi(significand_of(x), significand_of(y)) << 11 | product >> 53;
    add_wide(digits, SQUARES_AT, subtract ? -low : low, bit, 5, ALONE);
    add_wide(digits, SQUARES_AT, subtract ? -high : high, bit + 53, 5, ALONE);
#else
    add_wide(digits, SQUARES_AT, subtract ? -(long)product : (long)product, bit, 4, ALONE);
#endif
}

#ifdef HAVE_SECOND

INLINE void add_sample_to_digits(local digit_t *digits, number_t a, number_t b)
{
    if (!is_finite(a) || !is_finite(b))
    {
        add_count(digits, difference_is_nan(a, b) ? NAN_AT : POSITIVE_INFINITY_AT, 1, ALONE);
        return;
    }
#ifdef ABS_SUM
    const number_t flip = order_of(a) < order_of(b) ? SIGN_BIT : 0;
    add_float(digits, ABS_SUM_AT, a ^ flip);
    add_float(digits, ABS_SUM_AT, b ^ flip ^ SIGN_BIT);
#endif
#ifdef STDDEV
    // The difference may need thousands of bits, but each term of a^2 - 2ab + b^2 is short.
    add_product(digits, a, a, 0, false);
    add_product(digits, a, b, 1, !is_negative(a ^ b));
    add_product(digits, b, b, 0, false);
#endif
}

#else

INLINE void add_finite_to_digits(local digit_t *digits, number_t a)
{
#if FRACTION_BITS == 52
    const long sum = signed_significand(a);
    const long magnitude = significand_of(a);
    const uint bit = scale_of(a);
#else
    // With this much of the shift made first, the square starts on a digit. Multiplying spares a GPU its adders.
    const int shifted = significand_of(a) << scale_of(a) % 8;
    const int factor = (scale_of(a) & 8) != 0 ? 256 : 1;
    const long sum = (long)shifted * (is_negative(a) ? -factor : factor);
    const long magnitude = (long)shifted * factor;
    const uint bit = scale_of(a) / 16 * 16;
#endif
#ifdef SUM
    add_wide(digits, SUM_AT, sum, bit, SIGNIFICAND_DIGITS, ALONE);
#endif
#ifdef ABS_SUM
    add_wide(digits, ABS_SUM_AT, magnitude, bit, SIGNIFICAND_DIGITS, ALONE);
#endif
#if defined(STDDEV) && FRACTION_BITS == 52
    add_product(digits, a, a, 0, false);
#elif defined(STDDEV)
    add_wide(digits, SQUARES_AT, (long)shifted * shifted, scale_of(a) / 8 * 16, 4, ALONE);
#endif
}

INLINE void add_sample_to_digits(local digit_t *digits, number_t a, number_t b)
{
    if (is_finite(a))
    {
        add_finite_to_digits(digits, a);
    }
    else
    {
        add_count(digits, is_nan(a) ? NAN_AT : (is_negative(a) ? NEGATIVE_INFINITY_AT : POSITIVE_INFINITY_AT), 1,
                  ALONE);
    }
}

#endif

#endif
