/* IEEE doubles on any device, as their bits. The operands must be finite.
 *
 * -DNATIVE_BINARY64  the device's own doubles give the same sooner; otherwise the arithmetic is on integers
 */
#ifndef CLSTAT_AXIS_BINARY64_H
#define CLSTAT_AXIS_BINARY64_H

#include "axis/pair.h"

#ifdef NATIVE_BINARY64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef ulong binary64_t;

#define BINARY64_SIGN 0x8000000000000000UL
#define BINARY64_HALF 0x3fe0000000000000UL
#define BINARY64_ONE 0x3ff0000000000000UL
#define BINARY64_INFINITY 0x7ff0000000000000UL
#define BINARY64_NAN 0x7ff8000000000000UL

/* Mesa 22.3 finds `x < 0` false for an int that has been widened. */
INLINE ulong magnitude_of_long(long x)
{
    const ulong sign = x >> 63;
    return ((ulong)x ^ sign) - sign;
}

/* A finite x is significand64(x) * 2^exponent64(x). */
INLINE int exponent64(binary64_t x)
{
    return max((int)(x >> 52) & 0x7ff, 1) - 1075;
}

INLINE long significand64(binary64_t x)
{
    const long magnitude = (x & ~BINARY64_SIGN) - ((ulong)(exponent64(x) + 1074) << 52);
    return (long)x < 0 ? -magnitude : magnitude;
}

/* An integer that compares as x does. Both zeros give 0. */
INLINE long order64(binary64_t x)
{
    return (long)x < 0 ? (long)(BINARY64_SIGN - x) : (long)x;
}

INLINE binary64_t binary64_of_order(long order)
{
    return order < 0 ? BINARY64_SIGN - (ulong)order : (ulong)order;
}

/* The sign is 1 or -1. */
INLINE binary64_t signed64(binary64_t x, const int sign)
{
    return sign < 0 ? x ^ BINARY64_SIGN : x;
}

#ifdef NATIVE_BINARY64
/* The double nearest to x * 2^exponent. Of 55 bits or more, the lowest may stand for all that followed it. */
INLINE binary64_t rounded64(long x, int exponent)
{
    const int zeros = clz(magnitude_of_long(x));
    const ulong normalised = magnitude_of_long(x) << zeros;
    // The leading bit adds 1 to the exponent field, and a subnormal has none.
    const int field = exponent - zeros + 1085;
    const uint dropped = 9 + clamp(-field, 0, 54);
    const ulong quarters = normalised >> dropped | (normalised << (64 - dropped) != 0 ? 1 : 0);
    const ulong bits = ((ulong)clamp(field, 0, 2046) << 52) + ((quarters + 1 + (quarters >> 2 & 1)) >> 2);
    return x == 0 ? 0 : min(bits, BINARY64_INFINITY) | ((ulong)x & BINARY64_SIGN);
}
#else
// The emulation works on pairs of words, the low one first: a GPU's 64-bit shifts and sums take twice the instructions.
// A word's shifts count modulo 32, so ~n stands for 31 - n.

INLINE uint2 words_of(ulong x)
{
    return (uint2)((uint)x, (uint)(x >> 32));
}

INLINE ulong long_of_words(uint2 x)
{
    return upsample(x.y, x.x);
}

INLINE uint2 add_words(uint2 a, uint2 b)
{
    return (uint2)(a.x + b.x, a.y + b.y + (a.x + b.x < b.x ? 1 : 0));
}

INLINE uint2 subtract_words(uint2 a, uint2 b)
{
    return (uint2)(a.x - b.x, a.y - b.y - (a.x < b.x ? 1 : 0));
}

/* By fewer than 32 bits. */
INLINE uint2 shift_words_left(uint2 x, uint n)
{
    return (uint2)(x.x << n, x.y << n | x.x >> 1 >> ~n);
}

/* By fewer than 64 bits. The lowest bit that is left stands for all that were dropped, too. */
INLINE uint2 shift_words_right(uint2 x, uint n)
{
    const uint low = n < 32 ? x.x : x.y;
    const uint high = n < 32 ? x.y : 0;
    const uint dropped = (n < 32 ? 0 : x.x) | low << 1 << ~n;
    return (uint2)(low >> n | high << 1 << ~n | min(dropped, 1u), high >> n);
}

/* Shifts the leading bit to the top, and takes that shift from the exponent. */
INLINE uint2 normalise_words(uint2 x, int *exponent)
{
    const uint2 near = (uint2)(x.y != 0 ? x.x : 0, x.y != 0 ? x.y : x.x);
    const uint zeros = clz(near.y);
    *exponent -= (int)zeros + (x.y != 0 ? 0 : 32);
    return shift_words_left(near, zeros);
}

/* The magnitude of significand64(). */
INLINE uint2 significand_words(binary64_t x)
{
    return (uint2)((uint)x, ((uint)(x >> 32) & 0x7fffffff) - ((uint)(exponent64(x) + 1074) << 20));
}

/* The double nearest to magnitude * 2^exponent, with the sign bit of another number unless the magnitude is 0. */
INLINE binary64_t rounded_magnitude64(uint2 magnitude, int exponent, ulong sign)
{
    const uint2 normalised = normalise_words(magnitude, &exponent);
    // The leading bit adds 1 to the exponent field, and a subnormal has none.
    const int field = exponent + 1085;
    const uint2 quarters = shift_words_right(normalised, 9 + clamp(-field, 0, 54));
    const uint2 rounded = add_words(quarters, (uint2)(1 + (quarters.x >> 2 & 1), 0));
    const uint high = ((uint)clamp(field, 0, 2046) << 20) + (rounded.y >> 2);
    const uint infinity = BINARY64_INFINITY >> 32;
    return upsample(normalised.y == 0 ? 0 : min(high, infinity) | ((uint)(sign >> 32) & 0x80000000),
                    high < infinity ? rounded.x >> 2 | rounded.y << 30 : 0);
}

/* The double nearest to x * 2^exponent. Of 55 bits or more, the lowest may stand for all that followed it. */
INLINE binary64_t rounded64(long x, int exponent)
{
    return rounded_magnitude64(words_of(magnitude_of_long(x)), exponent, x);
}
#endif

/* Likewise, to within a last place, for an x below 2^126 in two words of which the low one comes first. */
INLINE binary64_t rounded64_of_words(ulong2 x, int exponent)
{
    const int shift = x.y != 0 || x.x > LONG_MAX ? 65 - (int)clz(x.y) : 0;
    return rounded64(x.y << 1 << (63 - shift) | x.x >> shift, exponent + shift);
}

/* The double nearest to a / b * 2^exponent, by long division whose digits a float guesses to within 1. */
INLINE binary64_t quotient64(long a, long b, int exponent)
{
#ifdef NATIVE_BINARY64
    if ((magnitude_of_long(a) | magnitude_of_long(b)) >> 53 == 0 && exponent == 0)
    {
        return as_ulong((double)a / (double)b);
    }
#endif
    const int a_shift = clz(magnitude_of_long(a)) - 1;
    const int b_shift = clz(magnitude_of_long(b)) - 1;
    const ulong divisor = magnitude_of_long(b) << b_shift;
    const float inverse = 1 / (float)(uint)(divisor >> 32);
    long rest = magnitude_of_long(a) << a_shift;
    long quotient = 0;
    UNROLL for (uint i = 0; i < 3; ++i)
    {
        const int base = i == 0 ? 1 << 18 : 1 << 19;
        const int digit = (int)rint((float)(int)(rest >> 32) * inverse * base);
        rest = (ulong)rest * base - (ulong)(long)digit * divisor;
        quotient = quotient * base + digit;
    }
    quotient = (quotient - (rest < 0 ? 1 : 0)) | (rest != 0 ? 1 : 0);
    return rounded64((a ^ b) < 0 ? -quotient : quotient, exponent + b_shift - a_shift - 56);
}

#ifdef NATIVE_BINARY64

INLINE binary64_t binary64_of_long(long x)
{
    return as_ulong((double)x);
}

INLINE binary64_t binary64_of_float(float x)
{
    return as_ulong((double)x);
}

INLINE float float_of_binary64(binary64_t x)
{
    return (float)as_double(x);
}

INLINE binary64_t add64(binary64_t a, binary64_t b)
{
    return as_ulong(as_double(a) + as_double(b));
}

INLINE binary64_t multiply64(binary64_t a, binary64_t b)
{
    return as_ulong(as_double(a) * as_double(b));
}

INLINE binary64_t divide64(binary64_t a, binary64_t b)
{
    return as_ulong(as_double(a) / as_double(b));
}

INLINE binary64_t root64(binary64_t x)
{
    return as_ulong(sqrt(as_double(x)));
}

#else

INLINE binary64_t binary64_of_long(long x)
{
    return rounded64(x, 0);
}

INLINE binary64_t binary64_of_float(float x)
{
    const uint magnitude = as_uint(x) & 0x7fffffff;
    const int scale = max((int)(magnitude >> 23), 1) - 1;
    const uint significand = magnitude - (scale << 23);
    const int zeros = clz(significand);
    const ulong bits = ((ulong)(scale - zeros + 904) << 52) + ((ulong)significand << (zeros + 21));
    return magnitude == 0 ? 0 : bits | (ulong)(as_uint(x) >> 31) << 63;
}

/* This one takes NaN and infinities too. */
INLINE float float_of_binary64(binary64_t x)
{
    return (x & ~BINARY64_SIGN) > BINARY64_INFINITY ? NAN : ldexp((float)significand64(x), exponent64(x));
}

INLINE binary64_t add64(binary64_t a, binary64_t b)
{
    const bool is_ordered = (a & ~BINARY64_SIGN) >= (b & ~BINARY64_SIGN);
    const binary64_t large = is_ordered ? a : b;
    const binary64_t small = is_ordered ? b : a;
    const uint gap = min(exponent64(large) - exponent64(small), 63);
    const uint2 x = shift_words_left(significand_words(large), 9);
    const uint2 y = shift_words_right(shift_words_left(significand_words(small), 9), gap);
    const uint2 magnitude = (a ^ b) >> 63 != 0 ? subtract_words(x, y) : add_words(x, y);
    return rounded_magnitude64(magnitude, exponent64(large) - 9, large);
}

INLINE binary64_t multiply64(binary64_t a, binary64_t b)
{
    int exponent = exponent64(a) + exponent64(b) + 64;
    const uint2 x = normalise_words(significand_words(a), &exponent);
    const uint2 y = normalise_words(significand_words(b), &exponent);
    const uint2 lowest = words_of((ulong)x.x * y.x);
    const uint2 first = add_words(words_of((ulong)x.x * y.y), (uint2)(lowest.y, 0));
    const uint2 second = add_words(words_of((ulong)x.y * y.x), (uint2)(first.x, 0));
    uint2 product = add_words(add_words(words_of((ulong)x.y * y.y), (uint2)(first.y, 0)), (uint2)(second.y, 0));
    product.x |= min(lowest.x | second.x, 1u);
    return rounded_magnitude64(product, exponent, a ^ b);
}

INLINE binary64_t divide64(binary64_t a, binary64_t b)
{
    return quotient64(significand64(a), significand64(b), exponent64(a) - exponent64(b));
}

/* Only within 2^-42 of itself: a float's root, and one step of Newton's method. */
INLINE binary64_t root64(binary64_t x)
{
    const int exponent = (exponent64(x) - (int)clz(significand64(x)) + 5) & ~1;
    const long square = significand64(x) << (exponent64(x) - exponent);
    const float guess = fmax(square_root((float)square), 1);
    const float step = (float)(square - (long)guess * (long)guess) * 0x1p29f / guess;
    return square == 0 ? 0 : rounded64(((long)guess << 30) + (long)step, exponent / 2 - 30);
}

#endif

INLINE binary64_t subtract64(binary64_t a, binary64_t b)
{
    return add64(a, signed64(b, -1));
}

INLINE binary64_t midpoint64(binary64_t a, binary64_t b)
{
    const binary64_t sum = add64(a, b);
#if ELEMENT_BITS == 64
    if ((sum & ~BINARY64_SIGN) == BINARY64_INFINITY)
    {
        return add64(multiply64(a, BINARY64_HALF), multiply64(b, BINARY64_HALF));
    }
#endif
#ifdef NATIVE_BINARY64
    return multiply64(sum, BINARY64_HALF);
#else
    return rounded_magnitude64(significand_words(sum), exponent64(sum) - 1, sum);
#endif
}

/* Of an element's value. */
INLINE binary64_t binary64_of_number(number_t x)
{
#if ELEMENT_BITS == 64
    return x;
#elif defined(IS_FLOAT)
    return binary64_of_float(as_float(x));
#else
    return binary64_of_long(x);
#endif
}

#endif
