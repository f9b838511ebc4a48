/* The window of magnitudes of statistics/float_moments.h, and its sums. */
#ifndef CLSTAT_STATISTICS_FLOAT_WINDOW_H
#define CLSTAT_STATISTICS_FLOAT_WINDOW_H

#include "statistics/block.h"

#define LIMB_BITS 22

// Exponents whose floats have no bit below the unit.
#define WINDOW_EXPONENTS (2 * LIMB_BITS + 1 - 24)

#if LANES == 1 && ELEMENT_BITS == 32 && !defined(HAVE_SECOND)
#define MAY_WIDEN true
#else
#define MAY_WIDEN false
#endif

// Subnormals stay outside, since a device may flush them, and the scale of a lower window would overflow.
#define LOWEST_TOP 23
#define HIGHEST_TOP 255

typedef struct
{
    uint top;       // the first exponent field above the window
    uint exponents; // in the window
    long sum[2];    // in units of the low limb, and of the third
    long abs_sum[2];
    long squares[5]; // products of limbs, by falling weight; the odd ones count twice
} Moments;

INLINE void open_window(Moments *moments, uint top, uint exponents)
{
    moments->top = top;
    moments->exponents = exponents;
    FOR_UNROLLED(i, 5)
    {
        moments->sum[i % 2] = 0;
        moments->abs_sum[i % 2] = 0;
        moments->squares[i] = 0;
    }
}

INLINE void clear_moments(Moments *moments)
{
    // This window holds every finite half, and never moves.
    open_window(moments, ELEMENT_BITS == 16 ? EXPONENT_BIAS + 16 : HIGHEST_TOP, WINDOW_EXPONENTS);
}

/* Both operands of a sample; zeros if it is not selected. */
INLINE Sample selected_sample(const Block *block, size_t pixel, uint lane)
{
    Sample sample = sample_of(block, pixel, lane);
    sample.a = sample.selected ? sample.a : 0;
    sample.b = sample.selected ? sample.b : 0;
#if defined(INLINE_PTX) && defined(FAST_FP64) && defined(HAVE_FILTER)
    // The compiler would select again after converting, at twice the cost.
    __asm__("" : "+r"(sample.a));
#endif
    return sample;
}

#endif
