/* The moments of up to MAX_TALLIED_VALUES floats of moderate size, in few registers.
 *
 * A value x that joins n others, whose sum is s, adds (n x - s)^2 / (n (n + 1)) to the squared distances from the mean
 * (Youngs and Cramer). No term is negative, and the sum is a Pair, which is exact wherever n x - s cancels much.
 */
#ifndef CLSTAT_AXIS_REAL_TALLY_H
#define CLSTAT_AXIS_REAL_TALLY_H

#include "axis/real_moments.h"

// The values that add_to_tally() takes at once.
#define TALLY_STEP (ELEMENT_BITS == 16 ? 2 : 4)

// Between these magnitudes, which enclose all of F16, no term overflows and none that matters vanishes.
#define LEAST_TALLIED 0x1p-25f
#define MOST_TALLIED 0x1p48f

typedef struct
{
    float count;
    float sum;
    float sum_error;
    float squares;
    float squares_excess;
#if ELEMENT_BITS == 32
    float largest; // magnitude
#endif
} Tally;

INLINE void clear_tally(Tally *tally)
{
    tally->count = 0;
    tally->sum = 0;
    tally->sum_error = 0;
    tally->squares = 0;
    tally->squares_excess = 0;
#if ELEMENT_BITS == 32
    tally->largest = 0;
#endif
}

/* Each count is 1 or 0. Values that do not count must be 0. */
INLINE void add_to_tally(Tally *tally, const number_t *values, const uint *counts)
{
    float squares = 0;
    FOR_UNROLLED(i, TALLY_STEP)
    {
        const float x = value_of(values[i]);
        const float n = tally->count;
        const float gap = fma(n, x, -tally->sum) - tally->sum_error;
        // The first gap is 0, and the tiny term keeps its weight finite.
        const float weight = reciprocal(fma(n, n, n + 0x1p-60f));
        squares = fma(gap * (counts[i] != 0 ? weight : 0), gap, squares);

        const Pair sum = exact_sum(tally->sum, x);
        tally->sum = sum.high;
        tally->sum_error += sum.low;
        tally->count += counts[i];
#if ELEMENT_BITS == 32
        tally->largest = fmax(tally->largest, fabs(x));
#endif
    }
    add_compensated(&tally->squares, &tally->squares_excess, squares);
}

INLINE bool is_accurate(const Tally *tally)
{
#if ELEMENT_BITS == 32
    return !isnan(tally->sum) &&
           (tally->largest == 0 || (tally->largest >= LEAST_TALLIED && tally->largest <= MOST_TALLIED));
#else
    return true;
#endif
}

INLINE Moments moments_of_tally(const Tally *tally)
{
    Moments moments = no_moments();
    moments.count = (uint)tally->count;
    if (!isfinite(tally->sum))
    {
        moments.non_finite = tally->sum;
        return moments;
    }
#if ELEMENT_BITS == 32
    moments.exponent = max((int)(as_uint(tally->largest) >> REAL_FRACTION_BITS) - REAL_BIAS, LOWEST_EXPONENT);
#else
    moments.exponent = 15;
#endif
    const float scale = power_of_two(-moments.exponent);
    moments.sum = exact_sum(tally->sum * scale, tally->sum_error * scale);
#ifdef SQUARES
    moments.mean = divide_pairs(moments.sum, pair(fmax(tally->count, 1.0f), 0));
    moments.squares.high = (tally->squares - tally->squares_excess) * scale * scale;
#endif
    return moments;
}

#endif
