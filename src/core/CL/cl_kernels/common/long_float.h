/* Floating point of 62 bits and unlimited range, in integer arithmetic.
 *
 * It stands in for doubles on every device. Unlike the Real of common/real.h, it is quick enough for each pixel.
 */
#ifndef CLSTAT_LONG_FLOAT_H
#define CLSTAT_LONG_FLOAT_H

#include "common/helpers.h"
#include "shared/long_float.h"

/* A significand below 2^62 in magnitude, and an exponent of 2.
 *
 * Mesa would keep a structure in memory.
 */
typedef long2 LongFloat;
#define SIGNIFICAND(x) ((x).s0)
#define EXPONENT(x) ((int)(x).s1)

/* value * 2^exponent, with its leading bit at bit 61. */
INLINE LongFloat long_float(long value, int exponent)
{
    const int shift = (int)clz(abs(value)) - 2;
    const long significand = shift < 0 ? value / 2 : (long)((ulong)value << shift);
    return (LongFloat)(significand, (long)(value == 0 ? (int)EXPONENT_OF_ZERO : exponent - shift));
}

INLINE LongFloat load_long_float(global const StoredLongFloat *x)
{
    return (LongFloat)(x->significand, x->exponent);
}

INLINE void store_long_float(global StoredLongFloat *to, LongFloat x)
{
    to->significand = SIGNIFICAND(x);
    to->exponent = EXPONENT(x);
}

/* a + b * sign. It is exact if numbers of up to 61 bits cancel, and else truncated. */
INLINE LongFloat add_long_floats(LongFloat a, LongFloat b, int sign)
{
    const int exponent = max(EXPONENT(a), EXPONENT(b));
    const long x = SIGNIFICAND(a) >> min(exponent - EXPONENT(a), 63);
    const long y = SIGNIFICAND(b) >> min(exponent - EXPONENT(b), 63);
    return long_float(sign < 0 ? x - y : x + y, exponent);
}

INLINE LongFloat multiply_long_floats(LongFloat a, LongFloat b)
{
    const long magnitude = mul_hi(abs(SIGNIFICAND(a)) << 1, abs(SIGNIFICAND(b)) << 1);
    return long_float((SIGNIFICAND(a) ^ SIGNIFICAND(b)) < 0 ? -magnitude : magnitude, EXPONENT(a) + EXPONENT(b) + 62);
}

/* The bits of the nearest IEEE float of 16, 32 or 64 bits, which may be subnormal or infinite. */
INLINE ulong nearest_bits(LongFloat x, const int bits)
{
    const int fraction_bits = bits == 16 ? 10 : (bits == 32 ? 23 : 52);
    const int bias = (1 << (bits - fraction_bits - 2)) - 1;
    const int field = EXPONENT(x) + 61 + bias;
    const int dropped = min(61 - fraction_bits + max(1 - field, 0), 63);
    const ulong magnitude = abs(SIGNIFICAND(x));
    const ulong rounded = (magnitude + (1UL << (dropped - 1)) - 1 + (magnitude >> dropped & 1)) >> dropped;
    // The leading bit adds 1 to the exponent field, and a subnormal has none.
    const ulong sum = ((ulong)clamp(field - 1, 0, 2 * bias) << fraction_bits) + rounded;
    return min(sum, (ulong)(2 * bias + 1) << fraction_bits) | (ulong)(SIGNIFICAND(x) < 0) << (bits - 1);
}

/* With two roundings. Mesa takes hundreds of instructions to do it with one. */
INLINE float rough_float(ulong x)
{
    return (float)(uint)(x >> 32) * 0x1p32f + (float)(uint)x;
}

/* value * 2^exponent, of a finite value. */
INLINE LongFloat long_float_of_float(float value, int exponent)
{
    const uint bits = as_uint(value) & 0x7FFFFFFFu;
    const int scale = max((int)(bits >> 23), 1) - 1;
    const long significand = bits - ((uint)scale << 23);
    return long_float(as_int(value) < 0 ? -significand : significand, scale - 149 + exponent);
}

#endif
