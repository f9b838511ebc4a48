/* |a - b| of two floats as an IEEE double, in integer arithmetic.
 *
 * -DNATIVE_DIFFERENCES  the device's own doubles give the same sooner
 */
#ifndef CLSTAT_FLOAT_DIFFERENCE_H
#define CLSTAT_FLOAT_DIFFERENCE_H

#include "common/element.h"

#define DOUBLE_INFINITY_BITS 0x7ff0000000000000L

typedef struct
{
    long bits; // of the nearest double
    int error; // the sign of the exact difference minus that double
} Difference;

INLINE bool difference_is_nan(number_t a, number_t b)
{
    return is_nan(a) | is_nan(b) | (!is_finite(a) & (a == b));
}

typedef struct
{
    ulong bits; // of the double at or below, which may be beyond the greatest
    uint rest;  // the next 11 bits, the last of which stands for all that follow
} Truncated;

/* Of finite numbers. */
INLINE Truncated truncated_difference(number_t a, number_t b)
{
    const number_t large = max(magnitude_of(a), magnitude_of(b));
    const number_t small = min(magnitude_of(a), magnitude_of(b));

    // The leading bit goes to bit 62, which leaves room for a carry. What the smaller operand loses in being aligned
    // survives as its lowest bit, well below the one that decides the rounding.
    const uint gap = min(scale_of(large) - scale_of(small), 63u);
    const ulong x = (ulong)significand_of(large) << (62 - FRACTION_BITS);
    const ulong unaligned = (ulong)significand_of(small) << (62 - FRACTION_BITS);
    const ulong y = (unaligned >> gap) | (((unaligned >> gap) << gap) != unaligned ? 1 : 0);
    const ulong total = is_negative(a ^ b) ? x + y : x - y;

    const uint exponent = scale_of(large) + 1 + (1023 - EXPONENT_BIAS);
    const uint shift = min((uint)clz(total), exponent);
    const ulong normalised = total << shift;
    // The leading bit adds 1 to the exponent field, and a subnormal has none.
    const ulong bits = ((ulong)(exponent - shift) << 52) + (normalised >> 11);
    const Truncated truncated = {total == 0 ? 0 : bits, (uint)normalised & 0x7ff};
    return truncated;
}

INLINE Difference absolute_difference(number_t a, number_t b)
{
    const Truncated truncated = truncated_difference(a, b);
    const bool round_up = truncated.rest + ((uint)truncated.bits & 1) > 0x400;
    Difference result = {(long)(truncated.bits + round_up), round_up ? -1 : truncated.rest != 0};
    if (!is_finite(max(magnitude_of(a), magnitude_of(b))))
    {
        result.bits = difference_is_nan(a, b) ? LONG_MAX : DOUBLE_INFINITY_BITS;
        result.error = 0;
    }
    else if (FRACTION_BITS == 52 && (ulong)result.bits >= DOUBLE_INFINITY_BITS)
    {
        result.bits = DOUBLE_INFINITY_BITS;
        result.error = -1;
    }
    return result;
}

#ifdef NATIVE_DIFFERENCES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

INLINE double as_wide_as_double(number_t x)
{
#if ELEMENT_BITS == 64
    return as_double(x);
#elif ELEMENT_BITS == 16 || defined(INLINE_PTX)
    return as_float(x);
#else
    // Converting may flush a subnormal.
    return magnitude_of(x) < 1u << FRACTION_BITS ? order_of(x) * 0x1p-149 : (double)as_float(x);
#endif
}
#endif

/* The bits of the nearest double alone. A NaN may be any. */
INLINE long rounded_difference(number_t a, number_t b)
{
#if defined(NATIVE_DIFFERENCES) && (ELEMENT_BITS != 64 || defined(INLINE_PTX))
    return as_long(as_wide_as_double(a) - as_wide_as_double(b)) & LONG_MAX;
#else
    return absolute_difference(a, b).bits;
#endif
}

/* To one bit more than a double has: the sum of the bits of two doubles, equal or neighbours, whose mean is nearest.
 *
 * Infinity stands for a NaN too.
 */
INLINE ulong fine_difference(number_t a, number_t b)
{
    const ulong infinity = 2 * (ulong)DOUBLE_INFINITY_BITS;
#if defined(NATIVE_DIFFERENCES) && ELEMENT_BITS != 64
    // Twice what the subtraction lost leads to the neighbour, if that was more than a quarter of the way.
    const double x = as_wide_as_double(a);
    const double y = as_wide_as_double(b);
    const double nearest = x - y;
    const double taken = x - nearest;
    const double lost = (x - (nearest + taken)) + (taken - y);
    // After an infinity, lost is a NaN, whose sign NVIDIA's fabs() may keep. The sum would wrap to a small distance.
    return isfinite(nearest) ? as_ulong(fabs(nearest)) + as_ulong(fabs(nearest + 2 * lost)) : infinity;
#else
    const Truncated truncated = truncated_difference(a, b);
    const uint halves = (truncated.rest + 0x1ff + ((uint)truncated.bits & 1)) >> 10;
    const bool fits = is_finite(max(magnitude_of(a), magnitude_of(b))) && truncated.bits < DOUBLE_INFINITY_BITS;
    return fits ? 2 * truncated.bits + halves : infinity;
#endif
}

#endif
