/* Floating point of at least 289 bits and unlimited range, in integer arithmetic.
 *
 * It lets a kernel work out a few numbers, such as bin edges or clipping bounds, with the same bits on every device and
 * without fp64. Operations truncate; round_to_double() after one operation on doubles gives what IEEE 754 does. It is
 * far too slow to use on every pixel.
 *
 * Operations work in place and loops stay rolled: some compilers inline every call, and then take minutes over copies.
 */
#ifndef CLSTAT_REAL_H
#define CLSTAT_REAL_H

#include "common/helpers.h"

#define REAL_LIMBS 10

/* sign times the sum of limbs[i] * 2^(32 (scale + i)). Unless the sign is 0, the last limb is not. */
typedef struct
{
    uint limbs[REAL_LIMBS];
    int scale;
    int sign;
} Real;

/* How orders, as in element.h, stand for numbers. Integers are the subnormals of a format with a long fraction. */
typedef struct
{
    int fraction_bits;
    int unit_exponent;
} Format;

#define DOUBLE_ORDER_OF_INFINITY 0x7ff0000000000000L

typedef enum
{
    DOWN = -1,
    NEAREST = 0,
    UP = 1
} Rounding;

/* The sum of words[i] * 2^(32 (scale + i)). The words are overwritten, and the last must be 0, to take the carries. */
static void set_to_words(Real *x, long *words, int count, int scale)
{
    long carry = 0;
    NO_UNROLL for (int i = 0; i < count; ++i)
    {
        carry = (carry + words[i]) >> 32;
    }
    const int sign = carry < 0 ? -1 : 1;

    int used = 0;
    carry = 0;
    NO_UNROLL for (int i = 0; i < count; ++i)
    {
        carry += sign * words[i];
        words[i] = (uint)carry;
        used = (uint)carry != 0 ? i + 1 : used;
        carry >>= 32;
    }

    NO_UNROLL for (int i = 0; i < REAL_LIMBS; ++i)
    {
        const int word = used - REAL_LIMBS + i;
        x->limbs[i] = word >= 0 ? (uint)words[word] : 0;
    }
    x->scale = scale + used - REAL_LIMBS;
    x->sign = used == 0 ? 0 : sign;
}

/* value * 2^exponent */
static void set_to(Real *x, long value, int exponent)
{
    const int shift = exponent & 31;
    const ulong low = abs(value) << shift;
    const uint high = abs(value) >> 32 >> (32 - shift);
    const int used = high != 0 ? 3 : (low >> 32 != 0 ? 2 : 1);
    NO_UNROLL for (int i = 0; i < REAL_LIMBS; ++i)
    {
        const int word = used - REAL_LIMBS + i;
        x->limbs[i] = word == 2 ? high : (word < 0 ? 0 : (uint)(low >> (32 * word)));
    }
    x->scale = (exponent >> 5) + used - REAL_LIMBS;
    x->sign = value < 0 ? -1 : value != 0;
}

static void set_to_order(Real *x, long order, Format format)
{
    const long scale = max((long)(abs(order) >> format.fraction_bits), 1L) - 1;
    const long significand = abs(order) - (scale << format.fraction_bits);
    set_to(x, order < 0 ? -significand : significand, (int)scale + format.unit_exponent);
}

INLINE Format double_format()
{
    const Format format = {52, -1074};
    return format;
}

/* The limb of |x| that weighs 2^(32 place). */
INLINE uint limb_at(const Real *x, int place)
{
    const uint index = place - x->scale;
    return x->limbs[min(index, REAL_LIMBS - 1u)] & -(uint)(index < REAL_LIMBS);
}

/* The 64 bits of |x| from the one that weighs 2^exponent upwards. */
INLINE ulong bits_from(const Real *x, int exponent)
{
    const int place = exponent >> 5;
    const int shift = exponent & 31;
    return upsample(limb_at(x, place + 1), limb_at(x, place)) >> shift | (ulong)limb_at(x, place + 2)
                                                                             << 32 << (32 - shift);
}

/* The least exponent whose power of 2 exceeds |x|, unless that is 0. */
INLINE int exponent_above(const Real *x)
{
    return 32 * (x->scale + REAL_LIMBS) - (int)clz(x->limbs[REAL_LIMBS - 1]);
}

/* Adds y times a sign. */
static void add_real(Real *x, const Real *y, int sign)
{
    const int scale = x->sign == 0 ? y->scale : (y->sign == 0 ? x->scale : max(x->scale, y->scale));
    long words[REAL_LIMBS + 1];
    NO_UNROLL for (int i = 0; i <= REAL_LIMBS; ++i)
    {
        words[i] = x->sign * (long)limb_at(x, scale + i) + sign * y->sign * (long)limb_at(y, scale + i);
    }
    set_to_words(x, words, REAL_LIMBS + 1, scale);
}

/* y may be x. */
static void multiply_real(Real *x, const Real *y)
{
    // Most factors are short, and end in limbs of 0.
    int first = 0;
    NO_UNROLL while (first < REAL_LIMBS && y->limbs[first] == 0)
    {
        ++first;
    }
    long words[2 * REAL_LIMBS + 1];
    long upper_halves = 0;
    NO_UNROLL for (int word = 0; word <= 2 * REAL_LIMBS; ++word)
    {
        long sum = upper_halves;
        upper_halves = 0;
        NO_UNROLL for (int i = max(first, word - REAL_LIMBS + 1); i <= min(word, REAL_LIMBS - 1); ++i)
        {
            const ulong part = (ulong)y->limbs[i] * x->limbs[word - i];
            sum += (uint)part;
            upper_halves += part >> 32;
        }
        words[word] = x->sign * y->sign * sum;
    }
    set_to_words(x, words, 2 * REAL_LIMBS + 1, x->scale + y->scale);
}

/* The divisor is from 1 to 2^48. */
static void divide_real(Real *x, ulong divisor)
{
    long words[REAL_LIMBS + 3];
    ulong rest = 0;
    NO_UNROLL for (int i = REAL_LIMBS + 2; i >= 0; --i)
    {
        const uint limb = limb_at(x, x->scale + i - 2);
        const ulong high = rest << 16 | limb >> 16;
        const ulong high_digit = high / divisor;
        const ulong low = (high - high_digit * divisor) << 16 | (limb & 0xffff);
        const ulong low_digit = low / divisor;
        words[i] = x->sign * (long)(high_digit << 16 | low_digit);
        rest = low - low_digit * divisor;
    }
    set_to_words(x, words, REAL_LIMBS + 3, x->scale - 2);
}

/* The square root of |x|, to 62 bits. */
static void take_root(Real *x)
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
static long units_of(const Real *x, int exponent, Rounding rounding)
{
    uint lower_bits = 0;
    NO_UNROLL for (int i = 0; i < REAL_LIMBS; ++i)
    {
        const int bits_below_half = clamp(exponent - 1 - 32 * (x->scale + i), 0, 32);
        lower_bits |= x->limbs[i] & (uint)((1UL << bits_below_half) - 1);
    }
    const ulong halves = bits_from(x, exponent - 1);
    const bool has_half = (halves & 1) != 0;
    const bool grows = rounding == NEAREST ? has_half && (lower_bits != 0 || (halves & 2) != 0)
                                           : (int)rounding == x->sign && (has_half || lower_bits != 0);
    return x->sign * (long)(halves / 2 + (grows ? 1 : 0));
}

/* The weight of the last bit that a format keeps of x. */
INLINE int last_place(const Real *x, Format format)
{
    return max(exponent_above(x) - format.fraction_bits - 1, format.unit_exponent);
}

/* The order of x, rounded. It runs on beyond a narrow format's range, as far as a double's infinity. */
static long order_of_real(const Real *x, Format format, Rounding rounding)
{
    if (x->sign == 0 || exponent_above(x) > 1024)
    {
        return x->sign * DOUBLE_ORDER_OF_INFINITY;
    }
    const int place = last_place(x, format);
    return x->sign * ((long)(place - format.unit_exponent) << format.fraction_bits) + units_of(x, place, rounding);
}

/* Rounds as a double would be rounded, except that nothing overflows. */
static void round_to_double(Real *x)
{
    const int place = last_place(x, double_format());
    set_to(x, units_of(x, place, NEAREST), place);
}

static void add_order(Real *x, long order, Format format)
{
    Real y;
    set_to_order(&y, order, format);
    add_real(x, &y, 1);
}

/* Multiplies by value * 2^exponent. */
static void scale_real(Real *x, long value, int exponent)
{
    Real y;
    set_to(&y, value, exponent);
    multiply_real(x, &y);
}

#endif
