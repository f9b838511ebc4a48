/* Elements of the caller's tensors. The options are those of common/element.h.
 *
 * F32 and F64 may have any scale, so they are worked on in units of 2^-exponent. Other types ignore the exponent.
 */
#ifndef CLSTAT_VIDEO_VALUE_H
#define CLSTAT_VIDEO_VALUE_H

#include "common/element.h"
#include "common/long_float.h"
#include "video/tensor.h"

#if defined(IS_FLOAT) && ELEMENT_BITS >= 32
#define HAS_ANY_SCALE
#endif

/* The lowest finite float. In a denoiser's frames it stands deep inside an area that has no values. */
#if ELEMENT_BITS == 16
#define NO_VALUE 0xFBFF
#else
#define NO_VALUE (SIGN_BIT | (INFINITY_BITS - 1))
#endif

INLINE int exponent_in(global const VideoScale *scale)
{
#ifdef HAS_ANY_SCALE
    return scale->exponent;
#else
    return 0;
#endif
}

INLINE element_t load_element(global const uchar *bytes, bool is_whole)
{
    return is_whole ? *(global const element_t *)bytes : read_element(bytes);
}

/* Of a finite element. */
INLINE LongFloat long_float_of(element_t element)
{
    const number_t x = number_of(element);
#ifdef IS_FLOAT
    const long significand = significand_of(x);
    return long_float(is_negative(x) ? -significand : significand,
                      (int)scale_of(x) + 1 - EXPONENT_BIAS - FRACTION_BITS);
#else
    return long_float(x, 0);
#endif
}

/* For exponents up to 127. It is 0 below -126. */
INLINE float power_of_two(int exponent)
{
    return as_float(max(exponent + 127, 0) << 23);
}

#ifdef IS_FLOAT
/* The power of two at or below a finite |x|, or that of the least normal number. */
INLINE int exponent_of(number_t x)
{
    return (int)scale_of(x) + 1 - EXPONENT_BIAS;
}

INLINE float infinity_or_nan(number_t x)
{
    return is_nan(x) ? NAN : (is_negative(x) ? -INFINITY : INFINITY);
}

/* What the leading bit of x weighs in working units, with its sign.
 *
 * A value beyond a float's range is folded into the top of it. There it still equals itself, as a no-data value should,
 * and lies far from others.
 */
INLINE float leading_unit(number_t x, int exponent)
{
    const int place = exponent_of(x) + exponent;
    const float unit = power_of_two(place > 127 ? 112 + place % 16 : place);
    return is_negative(x) ? -unit : unit;
}
#endif

#if ELEMENT_BITS == 64
/* Three floats whose sum is x in working units. Each has at most 18 bits, so those of near values subtract exactly. */
INLINE float3 parts_of(number_t x, int exponent)
{
    const ulong bits = significand_of(x);
    const uint3 fields = (uint3)((uint)(bits >> 35), (uint)(bits >> 17) & 0x3FFFF, (uint)bits & 0x1FFFF);
    const float3 parts = convert_float3(fields) * (float3)(0x1p-17f, 0x1p-35f, 0x1p-52f) * leading_unit(x, exponent);
    return is_finite(x) ? parts : (float3)(infinity_or_nan(x), 0.0f, 0.0f);
}
#else
INLINE float value_of(element_t element)
{
#ifdef IS_FLOAT
    return as_float(number_of(element));
#else
    return (float)number_of(element);
#endif
}

INLINE float read_value(global const uchar *bytes)
{
    return value_of(read_element(bytes));
}
#endif

/* a - b in working units, rounded once, or for F64 twice. */
INLINE float difference_of(element_t a, element_t b, int exponent)
{
#if ELEMENT_BITS == 64
    const float3 parts = parts_of(a, exponent) - parts_of(b, exponent);
    return parts.x + parts.y + parts.z;
#elif defined(HAS_ANY_SCALE)
    const float scale = power_of_two(exponent);
    return as_float(a) * scale - as_float(b) * scale;
#elif defined(IS_FLOAT)
    return value_of(a) - value_of(b);
#elif ELEMENT_BITS == 32
    return (float)((long)number_of(a) - (long)number_of(b));
#else
    return (float)((int)number_of(a) - (int)number_of(b));
#endif
}

#if defined(IS_FLOAT) && ELEMENT_BITS == 16
INLINE element_t half_element(float value)
{
    element_t element;
    vstore_half(value, 0, (half *)&element);
    return element;
}
#endif

#ifdef IS_FLOAT
/* A finite element plus a finite change in working units. */
INLINE element_t changed_by(element_t element, float change, int exponent)
{
#ifdef HAS_ANY_SCALE
    const LongFloat sum = add_long_floats(long_float_of(element), long_float_of_float(change, -exponent), 1);
    return nearest_bits(sum, ELEMENT_BITS);
#else
    return half_element(value_of(element) + change);
#endif
}
#endif

#endif
