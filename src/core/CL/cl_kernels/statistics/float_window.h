/* The window of magnitudes of statistics/float_moments.h, and its sums. */
#ifndef CLSTAT_STATISTICS_FLOAT_WINDOW_H
#define CLSTAT_STATISTICS_FLOAT_WINDOW_H

#include "statistics/block.h"

#define LIMB_BITS 22

// Exponents whose floats have no bit below the unit.
#define WINDOW_EXPONENTS ((ELEMENT_BITS == 64 ? 4 : 2) * LIMB_BITS - FRACTION_BITS)

// A wide window takes registers that other kernels cannot spare.
#if defined(SHORT_BLOCKS) && defined(EXTREMA) && defined(HAVE_MASK)
#define MAY_WIDEN false
#elif LANES == 1 && ELEMENT_BITS == 32 && !defined(HAVE_SECOND)
#define MAY_WIDEN true
#else
#define MAY_WIDEN false
#endif

#if ELEMENT_BITS == 64
// The squares' parts and their anchors are then normal numbers.
#define LOWEST_TOP 600
#define HIGHEST_TOP 1530
#else
// Subnormals stay outside, since a device may flush them, and the scale of a lower window would overflow.
#define LOWEST_TOP 23
#define HIGHEST_TOP 255
#endif

/* A sum is kept in parts, by falling weight. BIT_OF_* is the bit of the group's digits that weighs as much as bit 0 of
 * a part. A window that moves leaves up to HEADROOM exponents above the values that moved it.
 */
#ifdef SUMS_IN_FLOATS
typedef uint part_t;
typedef int signed_part_t;
#define PART_DIGITS 3
#define SUM_PARTS (MAY_WIDEN ? 3 : 2)
#define SQUARES_PARTS (2 * SUM_PARTS)
#define BIT_OF_SUM(top, part) ((top) - (part)*LIMB_BITS)
#define BIT_OF_SQUARES(top, part) (2 * (top) + LIMB_BITS - (part)*LIMB_BITS)
// A short block says little about the values to come.
#define HEADROOM 4u
#elif ELEMENT_BITS == 64
// Each part holds two limbs.
typedef long part_t;
typedef long signed_part_t;
#define PART_DIGITS 5
#define SUM_PARTS 2
#define SQUARES_PARTS 4
#define BIT_OF_SUM(top, part) ((top) + FRACTION_BITS - 1 - ((part) + 1) * 2 * LIMB_BITS)
#define BIT_OF_SQUARES(top, part) (2 * ((top) + FRACTION_BITS - 1) - ((part) + 1) * 2 * LIMB_BITS)
#define HEADROOM 4u
#else
// The first part of a sum holds two limbs. Those of the squares are products of limbs, and the odd ones count twice.
typedef long part_t;
typedef long signed_part_t;
#define PART_DIGITS 5
#define SUM_PARTS (MAY_WIDEN ? 2 : 1)
#define SQUARES_PARTS (2 * SUM_PARTS + 1)
#define BIT_OF_SUM(top, part) ((top) - ((part) + 1) * LIMB_BITS)
#define BIT_OF_SQUARES(top, part) (2 * (top) - (part)*LIMB_BITS + (part) % 2)
#define HEADROOM 2u
#endif

typedef struct
{
    uint top;       // the first exponent field above the window
    uint exponents; // in the window
    uint failures;  // 1 for each move, and 4 for each block that no move would fit
    part_t sum[3];
    part_t abs_sum[3];
    part_t squares[6];
} Moments;

INLINE void open_window(Moments *moments, uint top, uint exponents)
{
    moments->top = top;
    moments->exponents = exponents;
    FOR_UNROLLED(i, 6)
    {
        moments->sum[i / 2] = 0;
        moments->abs_sum[i / 2] = 0;
        moments->squares[i] = 0;
    }
}

/* The magnitudes in one lane of a block, as bits with the exponent at the top. */
typedef struct
{
    number_t largest;
    number_t below_smallest;
} Span;

#define SPAN_SHIFT (FRACTION_BITS + 1)

INLINE bool is_outside(Span span, uint top, uint exponents)
{
    return (span.largest >= (number_t)top << SPAN_SHIFT) |
           (ELEMENT_BITS != 16 && span.below_smallest < ((number_t)(top - exponents) << SPAN_SHIFT) - 1);
}

/* The factor that makes a value's whole part its first limb. */
INLINE float scale_of_window(const Moments *moments)
{
    return as_float((2 * EXPONENT_BIAS + LIMB_BITS - moments->top) << 23);
}

INLINE void clear_moments(Moments *moments)
{
    moments->failures = 0;
    // This window holds every finite half, and never moves.
    open_window(moments, ELEMENT_BITS == 16 ? EXPONENT_BIAS + 16 : HIGHEST_TOP, WINDOW_EXPONENTS);
}

/* Both operands of a sample; zeros if it is not selected. */
INLINE Sample summand_of(const Block *block, size_t pixel, uint lane)
{
    Sample sample = padded_sample_of(block, pixel, lane);
    sample.a = sample.selected ? sample.a : 0;
    sample.b = sample.selected ? sample.b : 0;
#if defined(INLINE_PTX) && defined(SUMS_IN_DOUBLES) && defined(HAVE_FILTER) && ELEMENT_BITS != 64
    // The compiler would select again after converting, at twice the cost.
    __asm__("" : "+r"(sample.a));
#endif
    return sample;
}

INLINE Span span_of(const Block *block, uint lane)
{
    // Doubling drops the sign. Taking 1 off turns zeros, which fit any window, into the largest number.
    Span span;
    span.largest = 0;
    span.below_smallest = ~(number_t)0;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = summand_of(block, i, lane);
        span.largest = max(span.largest, 2 * sample.a);
        span.below_smallest = min(span.below_smallest, 2 * sample.a - 1);
#ifdef HAVE_SECOND
        span.largest = max(span.largest, 2 * sample.b);
        span.below_smallest = min(span.below_smallest, 2 * sample.b - 1);
#endif
    }
    return span;
}

#endif
