/* Adds a block that fits the window, in doubles. */
#ifndef CLSTAT_STATISTICS_WINDOW_IN_DOUBLES_H
#define CLSTAT_STATISTICS_WINDOW_IN_DOUBLES_H

#include "statistics/float_window.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

// A compiler may not reorder a sum of doubles, so a CPU's vectors are spelt out.
#ifdef GPU_SHAPE
typedef double doubles_t;
#define MULTIPLY_ADD fma

INLINE long steps_between(double from, double to)
{
    return as_long(to) - as_long(from);
}

INLINE bool are_finite(double x)
{
    return isfinite(x);
}
#else
typedef double16 doubles_t;
// The products are exact, and fma() is slow on a CPU that lacks it.
#define MULTIPLY_ADD(a, b, c) ((a) * (b) + (c))

INLINE long steps_between(double16 from, double16 to)
{
    const long16 sixteen = as_long16(to) - as_long16(from);
    const long8 eight = sixteen.lo + sixteen.hi;
    const long4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

INLINE bool are_finite(double16 x)
{
    return all(isfinite(x));
}
#endif

/* 1.5 * 2^52 units of 2^exponent. A sum that starts there is rounded to whole units, which its bits then count. */
INLINE double anchor(int exponent)
{
    return as_double(upsample((uint)(exponent + 1023 + 52) << 20 | 1 << 19, 0u));
}

/* Adds the whole units in a product to a sum, and returns the rest, exactly. */
INLINE doubles_t take_units(doubles_t *sum, doubles_t a, doubles_t b)
{
    const doubles_t before = *sum;
    *sum = MULTIPLY_ADD(a, b, before);
    return MULTIPLY_ADD(a, b, before - *sum);
}

/* Sums with units that lie a step apart, of which the last needs no rounding. */
typedef struct
{
    doubles_t at[3];
} Levels;

INLINE Levels empty_levels(int exponent, int step)
{
    Levels levels;
    UNROLL for (int i = 0; i < 3; ++i)
    {
        levels.at[i] = anchor(exponent - i * step);
    }
    return levels;
}

INLINE void add_to_levels(Levels *levels, doubles_t a, doubles_t b, const uint count)
{
    // PoCL would not unroll a loop up to count.
    doubles_t rest = take_units(levels->at, a, b);
    if (count > 1)
    {
        rest = take_units(levels->at + 1, rest, 1);
    }
    if (count > 2)
    {
        take_units(levels->at + 2, rest, 1);
    }
}

INLINE void count_units(long *totals, const uint stride, const Levels *levels, const Levels *empty, const uint count)
{
    UNROLL for (uint i = 0; i < 3; ++i)
    {
        if (i < count)
        {
            totals[i * stride] += steps_between(empty->at[i], levels->at[i]);
        }
    }
}

INLINE void add_to_all(Levels *sum, Levels *abs_sum, Levels *squares, doubles_t x, const uint limbs)
{
    add_to_levels(sum, x, 1, limbs - 1);
    add_to_levels(abs_sum, fabs(x), 1, limbs - 1);
    add_to_levels(squares, x, x, limbs);
}

#ifndef GPU_SHAPE
typedef float __attribute__((aligned(1))) unaligned_float;

/* A lane's summands, followed by zeros to the end of a vector. */
INLINE const unaligned_float *whole_vectors_of(const Block *block, uint lane, float *copy)
{
#if ELEMENT_BITS == 32 && !defined(HAVE_FILTER)
    if (block->pixels % 16 == 0)
    {
        return (const unaligned_float *)block->input + lane * BLOCK_PIXELS;
    }
#endif
    FOR_EACH_PIXEL(i, block)
    {
        copy[i] = as_float(summand_of(block, i, lane).a);
    }
    vstore16((float16)0, 0, copy + block->pixels);
    return copy;
}

/* PoCL's functions would take such vectors by halves. */
#ifdef NATIVE_CPU
typedef float16 __attribute__((aligned(1))) unaligned_float16;
#define LOAD_FLOATS(first) (*(const unaligned_float16 *)(first))
#define AS_DOUBLES(floats) __builtin_convertvector(floats, double16)
#else
#define LOAD_FLOATS(first) vload16(0, first)
#define AS_DOUBLES convert_double16
#endif
#endif

/* Each value adds at most 2^44 units, and the 64 that a sum takes of a block stay within the 2^51 that an anchor
 * allows. Halves need not be known to be finite, nor a CPU's floats to fit: if not, this adds nothing and returns
 * false. */
INLINE bool add_block_to_window(Moments *moments, const Block *block, uint lane, const bool wide)
{
    const int high_unit = (int)moments->top - EXPONENT_BIAS - LIMB_BITS;
    const uint limbs = wide ? 3 : 2;
    const Levels no_sum = empty_levels(high_unit - LIMB_BITS, LIMB_BITS);
    const Levels no_squares = empty_levels(2 * high_unit, 2 * LIMB_BITS);
    Levels sum = no_sum;
    Levels abs_sum = no_sum;
    Levels squares = no_squares;
#ifdef GPU_SHAPE
    FOR_EACH_PIXEL(i, block)
    {
        add_to_all(&sum, &abs_sum, &squares, as_float(summand_of(block, i, lane).a), limbs);
    }
#else
    float copy[BLOCK_PIXELS + 16];
    const unaligned_float *values = whole_vectors_of(block, lane, copy);
    const size_t ahead = (size_t)(block->input + lane * BLOCK_PIXELS) + PREFETCH_DISTANCE;
    uint16 largest = 0;
    uint16 below_smallest = UINT_MAX;
    for (size_t i = 0, end = block->pixels; i < end; i += 16)
    {
        prefetch_line(ahead + i * ELEMENT_BYTES);
        const float16 floats = LOAD_FLOATS(values + i);
        add_to_all(&sum, &abs_sum, &squares, AS_DOUBLES(floats), limbs);
        const uint16 doubled = 2 * as_uint16(floats);
        largest = largest > doubled ? largest : doubled;
        below_smallest = below_smallest < doubled - 1 ? below_smallest : doubled - 1;
    }
    Span span = {0, UINT_MAX};
    UNROLL for (uint i = 0; i < 16; ++i)
    {
        span.largest = max(span.largest, ((const uint *)&largest)[i]);
        span.below_smallest = min(span.below_smallest, ((const uint *)&below_smallest)[i]);
    }
    if (ELEMENT_BITS != 16 && is_outside(span, moments->top, moments->exponents))
    {
        return false;
    }
#endif
#if defined(SUM)
    const doubles_t witness = sum.at[0];
#elif defined(ABS_SUM)
    const doubles_t witness = abs_sum.at[0];
#else
    const doubles_t witness = squares.at[0];
#endif
    if (ELEMENT_BITS == 16 && !are_finite(witness))
    {
        return false;
    }
#ifdef SUM
    count_units(moments->sum, 1, &sum, &no_sum, limbs - 1);
#endif
#ifdef ABS_SUM
    count_units(moments->abs_sum, 1, &abs_sum, &no_sum, limbs - 1);
#endif
#ifdef STDDEV
    count_units(moments->squares, 2, &squares, &no_squares, limbs);
#endif
    return true;
}

#endif
