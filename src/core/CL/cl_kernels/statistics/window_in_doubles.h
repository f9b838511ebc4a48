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
    // Oclgrind takes the halves of such a vector for uninitialised.
    long total = 0;
    UNROLL for (uint i = 0; i < 16; ++i)
    {
        total += ((const long *)&sixteen)[i];
    }
    return total;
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
#define MOST_LEVELS 4

typedef struct
{
    doubles_t at[MOST_LEVELS];
} Levels;

INLINE Levels empty_levels(int exponent, int step)
{
    Levels levels;
    UNROLL for (int i = 0; i < MOST_LEVELS; ++i)
    {
        levels.at[i] = anchor(exponent - i * step);
    }
    return levels;
}

/* Adds a product to up to three levels. */
INLINE void add_to_levels(doubles_t *levels, doubles_t a, doubles_t b, const uint count)
{
    // PoCL would not unroll a loop up to count.
    doubles_t rest = take_units(levels, a, b);
    if (count > 1)
    {
        rest = take_units(levels + 1, rest, 1);
    }
    if (count > 2)
    {
        take_units(levels + 2, rest, 1);
    }
}

INLINE void count_units(long *totals, const uint stride, const Levels *levels, const Levels *empty, const uint count)
{
    UNROLL for (uint i = 0; i < MOST_LEVELS; ++i)
    {
        if (i < count)
        {
            totals[i * stride] += steps_between(empty->at[i], levels->at[i]);
        }
    }
}

#if ELEMENT_BITS == 64
typedef double summand_t;
#define AS_SUMMAND as_double
#define SUM_LEVELS(wide) 2
#define SUM_STEP (2 * LIMB_BITS)
#define SQUARES_LEVELS(wide) 4
#define SQUARES_STRIDE 1
#else
typedef float summand_t;
#define AS_SUMMAND as_float
#define SUM_LEVELS(wide) ((wide) ? 2 : 1)
#define SUM_STEP LIMB_BITS
#define SQUARES_LEVELS(wide) ((wide) ? 3 : 2)
#define SQUARES_STRIDE 2
#endif

INLINE void add_to_all(Levels *sum, Levels *abs_sum, Levels *squares, doubles_t x, const bool wide)
{
    add_to_levels(sum->at, x, 1, SUM_LEVELS(wide));
    add_to_levels(abs_sum->at, fabs(x), 1, SUM_LEVELS(wide));
#if ELEMENT_BITS == 64
    // A square is a double and its error. A compiler could fuse a plain product with the addition that follows.
    const doubles_t square = fma(x, x, (doubles_t)0);
    add_to_levels(squares->at, square, 1, 3);
    add_to_levels(squares->at + 1, fma(x, x, -square), 1, 3);
#else
    add_to_levels(squares->at, x, x, SQUARES_LEVELS(wide));
#endif
}

#ifndef GPU_SHAPE
typedef summand_t __attribute__((aligned(1))) unaligned_summand_t;
#if ELEMENT_BITS == 64
typedef double16 summands_t;
typedef ulong16 numbers_t;
#define AS_NUMBERS as_ulong16
#else
typedef float16 summands_t;
typedef uint16 numbers_t;
#define AS_NUMBERS as_uint16
#endif

/* A lane's summands, followed by zeros to the end of a vector. */
INLINE const unaligned_summand_t *whole_vectors_of(const Block *block, uint lane, summand_t *copy)
{
#if ELEMENT_BITS != 16 && !defined(HAVE_FILTER)
    if (block->pixels % 16 == 0)
    {
        return (const unaligned_summand_t *)block->input + lane * BLOCK_PIXELS;
    }
#endif
    FOR_EACH_PIXEL(i, block)
    {
        copy[i] = AS_SUMMAND(summand_of(block, i, lane).a);
    }
    vstore16((summands_t)0, 0, copy + block->pixels);
    return copy;
}

/* PoCL's functions would take such vectors by halves. */
#ifdef NATIVE_CPU
typedef summands_t __attribute__((aligned(1))) unaligned_summands_t;
#define LOAD_SUMMANDS(first) (*(const unaligned_summands_t *)(first))
#define AS_DOUBLES(summands) __builtin_convertvector(summands, double16)
#else
#define LOAD_SUMMANDS(first) vload16(0, first)
#define AS_DOUBLES convert_double16
#endif
#endif

/* Each value adds at most 2^44 units, and the 64 that a sum takes of a block stay within the 2^51 that an anchor
 * allows. Halves need not be known to be finite, nor a CPU's floats to fit: if not, this adds nothing and returns
 * false. A CPU can also pick those that fit, and leave out the others. */
INLINE bool add_picked_to_window(Moments *moments, const Block *block, uint lane, const bool wide, const bool picks)
{
    const int high_unit = (int)moments->top - EXPONENT_BIAS - LIMB_BITS;
    const Levels no_sum = empty_levels(high_unit - LIMB_BITS, SUM_STEP);
    const Levels no_squares = empty_levels(2 * high_unit, 2 * LIMB_BITS);
    Levels sum = no_sum;
    Levels abs_sum = no_sum;
    Levels squares = no_squares;
#ifdef GPU_SHAPE
    FOR_EACH_PIXEL(i, block)
    {
        add_to_all(&sum, &abs_sum, &squares, AS_SUMMAND(summand_of(block, i, lane).a), wide);
    }
#else
    summand_t copy[BLOCK_PIXELS + 16];
    const unaligned_summand_t *values = whole_vectors_of(block, lane, copy);
    const size_t ahead = (size_t)(block->input + lane * BLOCK_PIXELS) + PREFETCH_DISTANCE;
    const number_t bottom = (number_t)(moments->top - moments->exponents) << SPAN_SHIFT;
    const number_t height = (number_t)moments->exponents << SPAN_SHIFT;
    numbers_t largest = 0;
    numbers_t below_smallest = ~(number_t)0;
    for (size_t i = 0, end = block->pixels; i < end; i += 16)
    {
        prefetch_line(ahead + i * ELEMENT_BYTES);
        if (ELEMENT_BITS == 64)
        {
            prefetch_line(ahead + i * ELEMENT_BYTES + CACHE_LINE);
        }
        summands_t summands = LOAD_SUMMANDS(values + i);
        if (picks)
        {
            const numbers_t above = (AS_NUMBERS(summands) << 1) - bottom;
            summands = above < height ? summands : (summands_t)0;
        }
        add_to_all(&sum, &abs_sum, &squares, AS_DOUBLES(summands), wide);
        const numbers_t doubled = AS_NUMBERS(summands) + AS_NUMBERS(summands);
        largest = largest > doubled ? largest : doubled;
        below_smallest = below_smallest < doubled - 1 ? below_smallest : doubled - 1;
    }
    Span span = {0, ~(number_t)0};
    UNROLL for (uint i = 0; i < 16; ++i)
    {
        span.largest = max(span.largest, ((const number_t *)&largest)[i]);
        span.below_smallest = min(span.below_smallest, ((const number_t *)&below_smallest)[i]);
    }
    if (ELEMENT_BITS != 16 && !picks && is_outside(span, moments->top, moments->exponents))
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
    count_units(moments->sum, 1, &sum, &no_sum, SUM_LEVELS(wide));
#endif
#ifdef ABS_SUM
    count_units(moments->abs_sum, 1, &abs_sum, &no_sum, SUM_LEVELS(wide));
#endif
#ifdef STDDEV
    count_units(moments->squares, SQUARES_STRIDE, &squares, &no_squares, SQUARES_LEVELS(wide));
#endif
    return true;
}

INLINE bool add_block_to_window(Moments *moments, const Block *block, uint lane, const bool wide)
{
    return add_picked_to_window(moments, block, lane, wide, false);
}

#endif
