/* A work-item's sums of one lane of integers. MAX_ITEM_PIXELS sets the widths here. */
#ifndef CLSTAT_STATISTICS_INTEGER_MOMENTS_H
#define CLSTAT_STATISTICS_INTEGER_MOMENTS_H

#include "statistics/block.h"
#include "statistics/digits.h"
#include "statistics/quads.h"

typedef struct
{
#if ELEMENT_BITS == 32
    long sum;
    ulong abs_sum;
#else
    int sum;
    uint abs_sum;
#endif
#if ELEMENT_BITS == 8
    uint squares;
#else
    ulong squares;
#endif
    ulong squares_high; // of 32-bit values, the squares' upper halves
} Moments;

// Digits in a sum of values of this many bits.
#define PIECES(bits) (((bits) + 16 + 15) / 16)

INLINE void clear_moments(Moments *moments)
{
    moments->sum = 0;
    moments->abs_sum = 0;
    moments->squares = 0;
    moments->squares_high = 0;
}

#ifdef QUADS

INLINE bool add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    FOR_EACH_QUAD(quad)
    {
        const uint bytes = selected_of_quad(block, quad, lane);
#ifdef SUM
        moments->sum = add_byte_products(moments->sum, bytes, ONES);
#endif
#ifdef ABS_SUM
        moments->abs_sum = add_byte_products(moments->abs_sum, bytes, ONES);
#endif
#ifdef STDDEV
        moments->squares = add_byte_products(moments->squares, bytes, bytes);
#endif
    }
    return true;
}

#elif defined(NATIVE_CPU) && ELEMENT_BITS == 8 && !defined(IS_SIGNED) && !defined(ZERO_POINT)

INLINE bool add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
#if defined(HAVE_FILTER) || defined(HAVE_SECOND)
    uchar bytes[BLOCK_PIXELS];
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, lane);
        bytes[i] = sample.selected ? rank_of(sample) : 0;
    }
#else
    const uchar *bytes = block->input + lane * BLOCK_PIXELS;
#endif
    const uint2 sums = sums_of_bytes(bytes, block->pixels);
    moments->sum += sums.x;
    moments->abs_sum += sums.x;
    moments->squares += sums.y;
    return true;
}

#else

/* Integers always fit. */
INLINE bool add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = padded_sample_of(block, i, lane);
        const rank_t value = sample.selected ? rank_of(sample) : 0;
#ifdef HAVE_SECOND
        const uint magnitude = value;
#elif defined(ZERO_POINT)
        const uint magnitude = sample_of(block, i, lane).selected ? abs((int)value - (ZERO_POINT)) : 0;
#else
        const uint magnitude = magnitude_of(value);
#endif
#ifdef SUM
        moments->sum += value;
#endif
#ifdef ABS_SUM
        moments->abs_sum += magnitude;
#endif
#if defined(STDDEV) && ELEMENT_BITS == 8
        moments->squares += value * value;
#elif defined(STDDEV) && ELEMENT_BITS == 16
        moments->squares += (uint)(value * value);
#elif defined(STDDEV)
        const ulong square = (ulong)magnitude * magnitude;
        moments->squares += (uint)square;
        moments->squares_high += square >> 32;
#endif
    }
    return true;
}

#endif

INLINE void add_short_block(Moments *moments, Block *block, local digit_t *digits)
{
    FOR_UNROLLED(lane, LANES)
    {
        add_moments(moments + lane, block, lane, digits);
    }
}

/* Every work-item calls this, once. */
INLINE void flush_moments(Moments *moments, local digit_t *digits)
{
#ifdef SUM
    add_wide(digits, SUM_AT, moments->sum, 0, PIECES(ELEMENT_BITS), TOGETHER);
#endif
#ifdef ABS_SUM
    add_wide(digits, ABS_SUM_AT, moments->abs_sum, 0, PIECES(ELEMENT_BITS), TOGETHER);
#endif
#if defined(STDDEV) && ELEMENT_BITS < 32
    add_wide(digits, SQUARES_AT, moments->squares, 0, PIECES(2 * ELEMENT_BITS), TOGETHER);
#elif defined(STDDEV)
    add_wide(digits, SQUARES_AT, moments->squares, 0, PIECES(32), TOGETHER);
    add_wide(digits, SQUARES_AT, moments->squares_high, 32, PIECES(32), TOGETHER);
#endif
}

#endif
