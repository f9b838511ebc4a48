/* Adds a block that fits the window, in integer limbs. */
#ifndef CLSTAT_STATISTICS_WINDOW_IN_LIMBS_H
#define CLSTAT_STATISTICS_WINDOW_IN_LIMBS_H

#include "statistics/float_window.h"

/* Takes the nearest whole number off rest * scale.
 *
 * Adding 1.5 * 2^23 rounds to a whole number, which is then read off the bits. All other operations are exact, so it
 * does not matter whether the compiler fuses them.
 */
INLINE int take_limb(float *rest, float scale)
{
    const float rounder = 0x1.8p23f;
    const float rounded = *rest * scale + rounder;
    *rest = *rest * scale + (rounder - rounded);
    return as_int(rounded) - as_int(rounder);
}

/* A float inside the window, scaled: high + low / 2^22 + third / 2^44. */
typedef struct
{
    int high;
    int low;
    int third;
} Limbs;

INLINE Limbs limbs_of(number_t x, float scale, const bool wide)
{
    float rest = as_float(x);
    Limbs limbs;
    limbs.high = take_limb(&rest, scale);
    limbs.low = take_limb(&rest, 1 << LIMB_BITS);
    limbs.third = wide ? take_limb(&rest, 1 << LIMB_BITS) : 0;
    return limbs;
}

INLINE void add_limbs(Limbs *total, Limbs limbs, int factor)
{
    total->high += factor * limbs.high;
    total->low += factor * limbs.low;
    total->third += factor * limbs.third;
}

INLINE void add_to_sum(long *sum, Limbs limbs)
{
    sum[0] += (long)limbs.high * (1 << LIMB_BITS) + limbs.low;
    sum[1] += limbs.third;
}

/* The sums of a block's limbs fit 32 bits, up to MAX_BLOCK_PIXELS_IN_LIMBS. */
INLINE void add_block_to_window(Moments *moments, const Block *block, uint lane, const bool wide)
{
    const float scale = scale_of_window(moments);
    Limbs sum = {0, 0, 0};
    Limbs abs_sum = {0, 0, 0};
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = summand_of(block, i, lane);
        Limbs x = limbs_of(sample.a, scale, wide);
#ifdef HAVE_SECOND
        add_limbs(&x, limbs_of(sample.b, scale, wide), -1);
#endif
#ifdef SUM
        add_limbs(&sum, x, 1);
#endif
#ifdef ABS_SUM
        add_limbs(&abs_sum, x, as_float(sample.a) < as_float(sample.b) ? -1 : 1);
#endif
#ifdef STDDEV
        moments->squares[0] += (long)x.high * x.high;
        moments->squares[1] += (long)x.high * x.low;
        moments->squares[2] += (long)x.low * x.low;
        moments->squares[2] += (long)x.high * (2 * x.third);
        moments->squares[3] += (long)x.low * x.third;
        moments->squares[4] += (long)x.third * x.third;
#endif
    }
    add_to_sum(moments->sum, sum);
    add_to_sum(moments->abs_sum, abs_sum);
}

#endif
