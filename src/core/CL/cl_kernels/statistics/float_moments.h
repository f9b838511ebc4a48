/* A work-item's exact sums of one lane of floats.
 *
 * Nearby pixels mostly have similar magnitudes. Inside a window of magnitudes, a float is a whole number of units
 * below 2^44, which splits into two limbs of 22 bits; limbs and their products are summed in registers. The window
 * follows the data. A block that fits no window, and all F64, goes to the group's digits value by value.
 */
#ifndef CLSTAT_STATISTICS_FLOAT_MOMENTS_H
#define CLSTAT_STATISTICS_FLOAT_MOMENTS_H

#include "statistics/block.h"
#include "statistics/float_digits.h"

#define LIMB_BITS 22

// Exponents whose floats have no bit below the unit.
#define WINDOW_EXPONENTS (2 * LIMB_BITS + 1 - (ELEMENT_BITS == 16 ? 11 : 24))

// Subnormals stay outside, since a device may flush them, and the scale of a lower window would overflow.
#define LOWEST_TOP 23
#define HIGHEST_TOP 255

typedef struct
{
    uint top; // the first exponent field above the window
    long sum;
    long abs_sum;
    long high_high;
    long high_low;
    long low_low;
} Moments;

INLINE Moments moments_below(uint top)
{
    const Moments moments = {top, 0, 0, 0, 0, 0};
    return moments;
}

INLINE Moments no_moments()
{
    return moments_below(HIGHEST_TOP);
}

/* Both operands of a sample; zeros if it is not selected. */
INLINE Sample selected_sample(const Block *block, size_t pixel, uint lane)
{
    Sample sample = sample_of(block, pixel, lane);
    sample.a = sample.selected ? sample.a : 0;
    sample.b = sample.selected ? sample.b : 0;
    return sample;
}

INLINE void add_block_to_digits(const Block *block, uint lane, local digit_t *digits)
{
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = selected_sample(block, i, lane);
        add_sample_to_digits(digits, sample.a, sample.b);
    }
}

#if ELEMENT_BITS == 64

INLINE void add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    add_block_to_digits(block, lane, digits);
}

INLINE void flush_moments(Moments *moments, local digit_t *digits)
{
}

#else

INLINE void flush_moments(Moments *moments, local digit_t *digits)
{
    if ((moments->sum | moments->abs_sum | moments->high_high | moments->low_low) == 0)
    {
        return;
    }
    const uint unit = moments->top - LIMB_BITS;
#ifdef SUM
    add_wide(digits, SUM_AT, moments->sum, unit, 5);
#endif
#ifdef ABS_SUM
    add_wide(digits, ABS_SUM_AT, moments->abs_sum, unit, 5);
#endif
#ifdef STDDEV
    add_wide(digits, SQUARES_AT, moments->low_low, 2 * unit, 5);
    add_wide(digits, SQUARES_AT, moments->high_low, 2 * unit + LIMB_BITS + 1, 5);
    add_wide(digits, SQUARES_AT, moments->high_high, 2 * unit + 2 * LIMB_BITS, 5);
#endif
}

/* The limbs of a float inside the window: x * scale = high + low / 2^22.
 *
 * Adding 1.5 * 2^23 rounds to a whole number, which is then read off the bits. All other operations are exact, so it
 * does not matter whether the compiler fuses them.
 */
INLINE int2 limbs_of(number_t x, float scale)
{
    const float rounder = 0x1.8p23f;
    const float high = as_float(x) * scale + rounder;
    const float rest = as_float(x) * scale + (rounder - high);
    const float low = rest * (float)(1 << LIMB_BITS) + rounder;
    return (int2)(as_int(high) - as_int(rounder), as_int(low) - as_int(rounder));
}

/* The host keeps blocks short enough for their limbs' sums to fit 32 bits. */
INLINE void add_block_to_window(Moments *moments, const Block *block, uint lane)
{
    const float scale = as_float((2 * EXPONENT_BIAS + LIMB_BITS - moments->top) << FRACTION_BITS);
    int sum_high = 0, sum_low = 0, abs_high = 0, abs_low = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = selected_sample(block, i, lane);
        int high = limbs_of(sample.a, scale).x;
        int low = limbs_of(sample.a, scale).y;
#ifdef HAVE_SECOND
        high -= limbs_of(sample.b, scale).x;
        low -= limbs_of(sample.b, scale).y;
#endif
#ifdef SUM
        sum_high += high;
        sum_low += low;
#endif
#ifdef ABS_SUM
        const int sign = as_float(sample.a) < as_float(sample.b) ? -1 : 1;
        abs_high += sign * high;
        abs_low += sign * low;
#endif
#ifdef STDDEV
        moments->high_high += (long)high * high;
        moments->high_low += (long)high * low;
        moments->low_low += (long)low * low;
#endif
    }
    moments->sum += (long)sum_high * (1 << LIMB_BITS) + sum_low;
    moments->abs_sum += (long)abs_high * (1 << LIMB_BITS) + abs_low;
}

INLINE void add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    // Doubling drops the sign. Taking 1 off turns zeros, which fit any window, into the largest number.
    uint largest = 0;
    uint below_smallest = UINT_MAX;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = selected_sample(block, i, lane);
        largest = max(largest, 2 * sample.a);
        below_smallest = min(below_smallest, 2 * sample.a - 1);
#ifdef HAVE_SECOND
        largest = max(largest, 2 * sample.b);
        below_smallest = min(below_smallest, 2 * sample.b - 1);
#endif
    }
    if (largest == 0)
    {
        return;
    }

    // The windows that hold the block.
    const uint first_top = max((largest >> 24) + 1, (uint)LOWEST_TOP);
    const uint last_top = min(((below_smallest + 1) >> 24) + WINDOW_EXPONENTS, (uint)HIGHEST_TOP);
    if (first_top > last_top)
    {
        add_block_to_digits(block, lane, digits);
        return;
    }
    if (moments->top < first_top || moments->top > last_top)
    {
        flush_moments(moments, digits);
        // Later values will be a little larger, or far smaller.
        *moments = moments_below(min(first_top + 2, last_top));
    }
    add_block_to_window(moments, block, lane);
}

#endif

#endif
