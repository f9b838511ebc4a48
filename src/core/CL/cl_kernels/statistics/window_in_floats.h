/* Adds a block that fits the window, in floats. That suits a device whose fma() is far faster than its integer
 * multiplication.
 *
 * A value, and its square as a rounded product and the error of that, are cut into levels whose units lie LIMB_BITS
 * apart. A value adds at most 2^22 units to a level, so that 32 bits hold MAX_ITEM_PIXELS_IN_FLOATS of them.
 */
#ifndef CLSTAT_STATISTICS_WINDOW_IN_FLOATS_H
#define CLSTAT_STATISTICS_WINDOW_IN_FLOATS_H

#include "statistics/float_window.h"

// Sums that round to a level must be rounded as written.
#pragma OPENCL FP_CONTRACT OFF

/* 1.5 * 2^23 units of a level, where the unit of level 0 is 1. A sum that starts there is rounded to whole units, which
 * its bits then count.
 */
INLINE float anchor(int level)
{
    return as_float((EXPONENT_BIAS + FRACTION_BITS - level * LIMB_BITS) << FRACTION_BITS | 1 << (FRACTION_BITS - 1));
}

/* Returns a level's anchor plus the whole units in rest, and leaves what remains of that, exactly.
 *
 * Nothing may remain after the last level. Its anchor is added a step early, where that costs nothing.
 */
INLINE float take_level(float *rest, const int level, const int last_level)
{
    if (level == last_level)
    {
        return *rest;
    }
    const float sum = anchor(level) + *rest;
    *rest += (anchor(level) + (level + 1 == last_level ? anchor(last_level) : 0)) - sum;
    return sum;
}

/* Moves the whole units in rest to a sum that started at an anchor. */
INLINE float take_more(float *rest, float before)
{
    const float sum = before + *rest;
    *rest += before - sum;
    return sum;
}

/* Going level by level keeps few values in registers. The parts wrap until the anchors have been taken off. */
INLINE void add_values(part_t *parts, const float *values, const bool magnitudes, const int levels)
{
    float rest[BLOCK_PIXELS];
    FOR_UNROLLED(i, BLOCK_PIXELS)
    {
        rest[i] = magnitudes ? fabs(values[i]) : values[i];
    }
    FOR_UNROLLED(level, levels)
    {
        FOR_UNROLLED(i, BLOCK_PIXELS)
        {
            parts[level] += as_uint(take_level(rest + i, level, levels - 1));
        }
        parts[level] -= BLOCK_PIXELS * as_uint(anchor(level));
    }
}

/* The squares start at level -1. */
INLINE void add_squares(part_t *parts, const float *values, const int levels)
{
    float rounded[BLOCK_PIXELS];
    float error[BLOCK_PIXELS];
    FOR_UNROLLED(i, BLOCK_PIXELS)
    {
        // A compiler could fuse a plain product with the additions that follow.
        rounded[i] = fma(values[i], values[i], 0.0f);
        error[i] = fma(values[i], values[i], -rounded[i]);
    }
    const int last_level = levels - 2;
    FOR_UNROLLED(part, levels)
    {
        const int level = (int)part - 1;
        FOR_UNROLLED(i, BLOCK_PIXELS)
        {
#if ELEMENT_BITS == 16
            // The square of a half has no error.
            parts[part] += as_uint(take_level(rounded + i, level, last_level));
#else
            // The error does not reach the first level, nor the rounded square the last.
            const float sum = part == 0 ? anchor(level) : take_level(error + i, level, last_level);
            parts[part] += as_uint(level == last_level ? sum : take_more(rounded + i, sum));
#endif
        }
        parts[part] -= BLOCK_PIXELS * as_uint(anchor(level));
    }
}

INLINE void add_block_to_window(Moments *moments, const Block *block, uint lane, const bool wide)
{
    const float scale = scale_of_window(moments);
    float values[BLOCK_PIXELS];
    FOR_EACH_PIXEL(i, block)
    {
        values[i] = as_float(summand_of(block, i, lane).a) * scale;
    }
    const int limbs = wide ? 3 : 2;
    add_values(moments->sum, values, false, limbs);
    add_values(moments->abs_sum, values, true, limbs);
    add_squares(moments->squares, values, 2 * limbs);
}

#endif
