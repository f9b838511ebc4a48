/* Floating point of at least 289 bits and unlimited range, in integer arithmetic.
 *
 * It lets a kernel work out a few numbers, such as bin edges or clipping bounds, with the same bits on every device and
 * without fp64. Operations truncate; round_to_double() after one operation on doubles gives what IEEE 754 does. It is
 * far too slow to use on every pixel.
 *
 * Reals lie in local memory, since their limbs are indexed by variables: Mesa gives such a private array 16 bytes for
 * each element. It also inlines every call, and unrolls loops between constants whatever it is told. So operations work
 * in place, take a spare Real from the caller where they need one, and loop over places rather than indices.
 */
#ifndef CLSTAT_REAL_H
#define CLSTAT_REAL_H

#include "common/long_float.h"
#include "shared/sums.h"

/* sign times the sum of limbs[i] * 2^(32 (scale + i)). Unless the sign is 0, the last limb is not. Limb 0 gives an
 * operation room for its carry, and is 0 otherwise.
 */
typedef struct
{
    uint limbs[1 + REAL_LIMBS];
    int scale;
    int sign;
} Real;

#define DOUBLE_ORDER_OF_INFINITY 0x7ff0000000000000L

typedef enum
{
    DOWN = -1,
    NEAREST = 0,
    UP = 1
} Rounding;

/* Every number of a format is a multiple of 2 to this power. */
INLINE int unit_exponent_of(NumberFormat format)
{
    return format == DOUBLE_FORMAT ? -1074 : (format == FLOAT_FORMAT ? -149 : 0);
}

/* Moves the highest limb that is not 0 to the top, and cuts the number to REAL_LIMBS. */
INLINE void normalise_real(local Real *x)
{
    int zeros = 0;
    NO_UNROLL while (zeros <= REAL_LIMBS && x->limbs[REAL_LIMBS - zeros] == 0)
    {
        ++zeros;
    }
    NO_UNROLL for (int i = zeros != 0 ? REAL_LIMBS : 0; i > 0; --i)
    {
        x->limbs[i] = i >= zeros ? x->limbs[i - zeros] : 0;
    }
    x->limbs[0] = 0;
    x->scale -= zeros;
    x->sign = zeros > REAL_LIMBS ? 0 : x->sign;
}

/* The sum of words[i] * 2^(32 i). */
INLINE void set_to_words(local Real *x, global const long *words, int count)
{
    int last_not_zeros = -1;
    int last_not_ones = -1;
    long carry = 0;
    NO_UNROLL for (int i = 0; i <= count; ++i)
    {
        carry += i < count ? words[i] : 0;
        last_not_zeros = (uint)carry != 0 ? i : last_not_zeros;
        last_not_ones = (uint)carry != UINT_MAX ? i : last_not_ones;
        carry >>= 32;
    }
    const bool is_negative = carry < 0;
    x->sign = is_negative ? -1 : 1;

    // Negating may carry into one more limb.
    const int scale = (is_negative ? last_not_ones + 1 : last_not_zeros) - REAL_LIMBS;
    carry = 0;
    NO_UNROLL for (int i = min(scale, 0); i <= scale + REAL_LIMBS; ++i)
    {
        const long word = i >= 0 && i < count ? words[i] : 0;
        carry += is_negative ? -word : word;
        x->limbs[max(i - scale, 0)] = (uint)carry;
        carry >>= 32;
    }
    x->scale = scale;
    normalise_real(x);
}

/* value * 2^exponent */
INLINE void set_to(local Real *x, long value, int exponent)
{
    const int shift = exponent & 31;
    const ulong low = abs(value) << shift;
    const uint high = (uint)(abs(value) >> 32) >> 1 >> (31 - shift);
    const int first = REAL_LIMBS - (high != 0 ? 2 : low >> 32 != 0);
    NO_UNROLL for (int i = 0; i < first; ++i)
    {
        x->limbs[i] = 0;
    }
    // A limb of 0 above the number is overwritten.
    x->limbs[REAL_LIMBS] = high;
    x->limbs[min(first + 1, REAL_LIMBS)] = (uint)(low >> 32);
    x->limbs[first] = (uint)low;
    x->scale = (exponent >> 5) - first;
    x->sign = value < 0 ? -1 : value != 0;
}

/* The number that has this order, times 2^exponent. */
INLINE void set_to_scaled_order(local Real *x, long order, NumberFormat format, int exponent)
{
    const int scale = max((int)(abs(order) >> format), 1) - 1;
    const long significand = abs(order) - ((ulong)scale << format);
    set_to(x, order < 0 ? -significand : significand, scale + unit_exponent_of(format) + exponent);
}

INLINE void set_to_order(local Real *x, long order, NumberFormat format)
{
    set_to_scaled_order(x, order, format, 0);
}

INLINE void copy_real(local Real *x, local const Real *y)
{
    NO_UNROLL for (int i = 0; i <= REAL_LIMBS; ++i)
    {
        x->limbs[i] = y->limbs[i];
    }
    x->scale = y->scale;
    x->sign = y->sign;
}

/* The limb of |x| that weighs 2^(32 place). */
INLINE uint limb_at(local const Real *x, int place)
{
    const uint index = place - x->scale;
    return x->limbs[index <= REAL_LIMBS ? index : 0];
}

/* The 64 bits of |x| from the one that weighs 2^exponent upwards. */
INLINE ulong bits_from(local const Real *x, int exponent)
{
    const int place = exponent >> 5;
    const int shift = exponent & 31;
    return upsample(limb_at(x, place + 1), limb_at(x, place)) >> shift | (ulong)limb_at(x, place + 2)
                                                                             << 32 << (32 - shift);
}

/* The least exponent whose power of 2 exceeds |x|, unless that is 0. */
INLINE int exponent_above(local const Real *x)
{
    return 32 * (x->scale + REAL_LIMBS + 1) - (int)clz(x->limbs[REAL_LIMBS]);
}

/* Adds y times a sign. */
INLINE void add_real(local Real *x, local const Real *y, int sign)
{
    const int x_scale = x->sign != 0 ? x->scale : y->scale;
    const int scale = 1 + (y->sign != 0 ? max(x_scale, y->scale) : x_scale);
    const int y_sign = sign < 0 ? -y->sign : y->sign;
    const bool subtracts = x->sign == -y_sign;
    long carry = 0;
    NO_UNROLL for (int place = scale; place <= scale + REAL_LIMBS; ++place)
    {
        // Limb 0 of x is the first to be overwritten, so limb_at() cannot serve.
        const int index = place - x_scale;
        const long term = limb_at(y, place);
        carry += (index <= REAL_LIMBS ? x->limbs[index] : 0) + (subtracts ? -term : term);
        x->limbs[place - scale] = (uint)carry;
        carry >>= 32;
    }
    const bool takes_sign_of_y = carry < 0 || x->sign == 0;
    uint borrow = 0;
    NO_UNROLL for (int i = 0; carry < 0 && i <= REAL_LIMBS; ++i)
    {
        const uint limb = x->limbs[i];
        x->limbs[i] = -limb - borrow;
        borrow |= limb != 0;
    }
    x->scale = scale;
    x->sign = takes_sign_of_y ? y_sign : x->sign;
    normalise_real(x);
}

/* y may be x. Each limb of the product takes the place of one that is no longer needed. */
INLINE void multiply_real(local Real *x, local const Real *y)
{
    // Most factors are short, and end in limbs of 0.
    int first = 1;
    NO_UNROLL while (first < REAL_LIMBS && y->limbs[first] == 0)
    {
        ++first;
    }
    ulong carry = 0;
    NO_UNROLL for (int word = first + 1; word <= 2 * REAL_LIMBS + 1; ++word)
    {
        ulong lower_halves = carry;
        carry = 0;
        NO_UNROLL for (int i = max(first, word - REAL_LIMBS); i <= min(word - 1, REAL_LIMBS); ++i)
        {
            const ulong part = (ulong)y->limbs[i] * x->limbs[word - i];
            lower_halves += (uint)part;
            carry += part >> 32;
        }
        x->limbs[max(word - REAL_LIMBS - 1, 0)] = (uint)lower_halves;
        carry += lower_halves >> 32;
    }
    x->scale += y->scale + REAL_LIMBS + 1;
    x->sign *= y->sign;
    normalise_real(x);
}

/* A step of long division by 16 bits. A float's estimate of the digit is right or 1 too low, whatever the device. */
INLINE uint divide_digit(ulong *rest, uint digit, ulong divisor)
{
    const ulong dividend = *rest << 16 | digit;
    const uint estimate = (int)(rough_float(dividend) / rough_float(divisor) - 0.25f);
    const ulong excess = dividend - estimate * divisor;
    *rest = excess >= divisor ? excess - divisor : excess;
    return excess >= divisor ? estimate + 1 : estimate;
}

/* The divisor is from 1 to 2^48. */
INLINE void divide_real(local Real *x, ulong divisor)
{
    ulong rest = 0;
    NO_UNROLL for (int from = REAL_LIMBS, to = x->sign != 0 ? REAL_LIMBS : 0; to > 0; --from)
    {
        const uint limb = x->limbs[max(from, 0)];
        const uint high = divide_digit(&rest, limb >> 16, divisor);
        const uint quotient = high << 16 | divide_digit(&rest, limb & 0xffff, divisor);
        const bool is_leading_zero = quotient == 0 && to == REAL_LIMBS;
        x->limbs[to] = quotient;
        x->scale -= is_leading_zero ? 1 : 0;
        to -= is_leading_zero ? 0 : 1;
    }
}

/* The square root of |x|, to 62 bits. */
INLINE void take_root(local Real *x)
{
    const int exponent = (exponent_above(x) - 125) & ~1;
    const ulong high = bits_from(x, exponent + 64);
    const ulong low = bits_from(x, exponent);
    ulong root = 0;
    NO_UNROLL for (ulong bit = 1UL << 62; bit != 0; bit >>= 1)
    {
        const ulong trial = root | bit;
        const ulong square_high = mul_hi(trial, trial);
        root = square_high < high || (square_high == high && trial * trial <= low) ? trial : root;
    }
    set_to(x, root, exponent / 2);
}

/* x / 2^exponent as a whole number, which must fit 62 bits. NEAREST sends ties to the even one. */
INLINE long units_of(local const Real *x, int exponent, Rounding rounding)
{
    uint lower_bits = 0;
    NO_UNROLL for (int place = x->scale + 1; place <= x->scale + REAL_LIMBS && 32 * place < exponent - 1; ++place)
    {
        const int bits_below_half = exponent - 1 - 32 * place;
        lower_bits |= x->limbs[place - x->scale] << max(32 - bits_below_half, 0);
    }
    const ulong halves = bits_from(x, exponent - 1);
    const bool has_half = (halves & 1) != 0;
    const bool grows = rounding == NEAREST ? has_half && (lower_bits != 0 || (halves & 2) != 0)
                                           : (int)rounding == x->sign && (has_half || lower_bits != 0);
    const long units = halves / 2 + (grows ? 1 : 0);
    return x->sign < 0 ? -units : units;
}

/* The weight of the last bit that a format keeps of x. */
INLINE int last_place(local const Real *x, NumberFormat format)
{
    return max(exponent_above(x) - (int)format - 1, unit_exponent_of(format));
}

/* The order of x, rounded. It runs on beyond a narrow format's range, as far as a double's infinity. */
INLINE long order_of_real(local const Real *x, NumberFormat format, Rounding rounding)
{
    const int place = last_place(x, format);
    const ulong finite = ((ulong)(place - unit_exponent_of(format)) << format) + abs(units_of(x, place, rounding));
    const long magnitude = x->sign == 0 ? 0 : (exponent_above(x) > 1024 ? DOUBLE_ORDER_OF_INFINITY : finite);
    return x->sign < 0 ? -magnitude : magnitude;
}

/* Rounds as a double would be rounded, except that nothing overflows. */
INLINE void round_to_double(local Real *x)
{
    const int place = last_place(x, DOUBLE_FORMAT);
    set_to(x, units_of(x, place, NEAREST), place);
}

INLINE void add_order(local Real *x, long order, NumberFormat format, local Real *spare)
{
    set_to_order(spare, order, format);
    add_real(x, spare, 1);
}

/* Multiplies by value * 2^exponent. */
INLINE void scale_real(local Real *x, long value, int exponent, local Real *spare)
{
    set_to(spare, value, exponent);
    multiply_real(x, spare);
}

#endif
