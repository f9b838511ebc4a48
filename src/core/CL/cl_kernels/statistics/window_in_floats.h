/* Adds a block that fits the window, in floats. That suits a device whose fma() is far faster than its integer
 * multiplication.
 *
 * A value, and its square as a rounded product and the error of that, are cut into levels whose units lie LIMB_BITS
 * apart. A value adds at most 2^22 units to a level, so that 32 bits hold MAX_ITEM_PIXELS_IN_FLOATS of them.
 */
#ifndef CLSTAT_STATISTICS_WINDOW_IN_FLOATS_H
#define CLSTAT_STATISTICS_WINDOW_IN_FLOATS_H

#include "statistics/float_window.h"

/* 1.5 * 2^23 units of a level, where the unit of level 0 is 1. A sum that starts there is rounded to whole units, which
 * its bits then count.
 */
INLINE float anchor(int level)
{
    return as_float((EXPONENT_BIAS + FRACTION_BITS - level * LIMB_BITS) << FRACTION_BITS | 1 << (FRACTION_BITS - 1));
}

/* Adds the whole units in x to a sum, and returns the rest, exactly. */
INLINE float take_units(float *sum, float x)
{
    const float before = *sum;
    *sum = before + x;
    return x + (before - *sum);
}

/* Spreads x over this many sums, each of which starts at its anchor. The last must need no rounding. */
INLINE void cut_into_levels(float *sums, float x, const int first_level, const uint count)
{
    FOR_UNROLLED(i, count - 2)
    {
        sums[i] = anchor(first_level + (int)i);
        x = take_units(sums + i, x);
    }
    // The sum of two neighbouring anchors is exact, which saves a step.
    const int last_level = first_level + (int)count - 1;
    sums[count - 2] = x + anchor(last_level - 1);
    sums[count - 1] = x + ((anchor(last_level - 1) + anchor(last_level)) - sums[count - 2]);
}

/* The parts wrap, and include an anchor for each value until remove_anchors(). */
INLINE void count_units(part_t *parts, const float *sums, const uint count)
{
    FOR_UNROLLED(i, count)
    {
        parts[i] += as_uint(sums[i]);
    }
}

INLINE void add_value(part_t *parts, float x, const uint limbs)
{
    float sums[3];
    cut_into_levels(sums, x, 0, limbs);
    count_units(parts, sums, limbs);
}

/* The squares start one level above the values. */
INLINE void add_square(part_t *parts, float x, const uint limbs)
{
    // A compiler could fuse a plain product with the additions that follow.
    float rounded = fma(x, x, 0.0f);
    float sums[6];
#if ELEMENT_BITS == 16
    cut_into_levels(sums, rounded, -1, 2 * limbs);
#else
    // The error does not reach the first level, nor the rounded square the last.
    sums[0] = anchor(-1);
    cut_into_levels(sums + 1, fma(x, x, -rounded), 0, 2 * limbs - 1);
    FOR_UNROLLED(i, 2 * limbs - 1)
    {
        rounded = take_units(sums + i, rounded);
    }
#endif
    count_units(parts, sums, 2 * limbs);
}

INLINE void remove_anchors(part_t *parts, const int first_level, const uint levels)
{
    FOR_UNROLLED(i, levels)
    {
        parts[i] -= BLOCK_PIXELS * as_uint(anchor(first_level + (int)i));
    }
}

INLINE void add_block_to_window(Moments *moments, const Block *block, uint lane, const bool wide)
{
    const float scale = scale_of_window(moments);
    const uint limbs = wide ? 3 : 2;
    FOR_EACH_PIXEL(i, block)
    {
        const float x = as_float(summand_of(block, i, lane).a) * scale;
        add_value(moments->sum, x, limbs);
        add_value(moments->abs_sum, fabs(x), limbs);
        add_square(moments->squares, x, limbs);
    }
    remove_anchors(moments->sum, 0, limbs);
    remove_anchors(moments->abs_sum, 0, limbs);
    remove_anchors(moments->squares, -1, 2 * limbs);
}

#endif
