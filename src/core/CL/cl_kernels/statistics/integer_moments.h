/* A work-item's sums of one lane of integers. It takes at most 2^16 pixels, which sets the widths here. */
#ifndef CLSTAT_STATISTICS_INTEGER_MOMENTS_H
#define CLSTAT_STATISTICS_INTEGER_MOMENTS_H

#include "statistics/block.h"
#include "statistics/digits.h"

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

INLINE Moments no_moments()
{
    const Moments moments = {0, 0, 0, 0};
    return moments;
}

/* Integers always fit. */
INLINE bool add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, lane);
        const rank_t value = sample.selected ? rank_of(sample) : 0;
#ifdef HAVE_SECOND
        const uint magnitude = value;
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

INLINE void flush_moments(Moments *moments, local digit_t *digits)
{
#ifdef SUM
    add_wide(digits, SUM_AT, moments->sum, 0, PIECES(ELEMENT_BITS));
#endif
#ifdef ABS_SUM
    add_wide(digits, ABS_SUM_AT, moments->abs_sum, 0, PIECES(ELEMENT_BITS));
#endif
#if defined(STDDEV) && ELEMENT_BITS < 32
    add_wide(digits, SQUARES_AT, moments->squares, 0, PIECES(2 * ELEMENT_BITS));
#elif defined(STDDEV)
    add_wide(digits, SQUARES_AT, moments->squares, 0, PIECES(32));
    add_wide(digits, SQUARES_AT, moments->squares_high, 32, PIECES(32));
#endif
}

#endif
