/* The mean and the deviation that a lane of a statistics record stands for. */
#ifndef CLSTAT_ORDER_EXACT_MOMENTS_H
#define CLSTAT_ORDER_EXACT_MOMENTS_H

#include "common/real.h"

INLINE ulong count_of_lane(global const long *lane)
{
    return *lane;
}

INLINE bool has_finite_moments(global const long *lane, const SumLayout *layout)
{
    bool is_finite = true;
    for (uint i = 0; i < layout->non_finite_words; ++i)
    {
        is_finite &= lane[layout->non_finite_at + i] == 0;
    }
    return count_of_lane(lane) != 0 && is_finite;
}

/* What one work-item computes with. */
typedef struct
{
    Real center;
    Real spread;
    Real spare;
} LaneReals;

/* The sums are cut to 289 bits or more. Unless all values are equal, when nothing is cut, the subtraction cancels fewer
 * than 170 of them.
 */
INLINE void mean_and_deviation(local Real *mean, local Real *deviation, global const long *lane,
                               const SumLayout *layout, ulong count, local Real *spare)
{
    set_to_words(deviation, lane + layout->squares_at, layout->squares_words);
    scale_real(deviation, count, 0, spare);
    set_to_words(spare, lane + layout->sum_at, layout->sum_words);
    copy_real(mean, spare);
    multiply_real(spare, spare);
    add_real(deviation, spare, -1);
    take_root(deviation);
    // Scaled first, so that the quotients are cut at places that do not depend on the type.
    set_to(spare, 1, unit_exponent_of(layout->format));
    NO_UNROLL for (uint i = 0; i < 2; ++i)
    {
        local Real *const x = i == 0 ? mean : deviation;
        multiply_real(x, spare);
        divide_real(x, count);
    }
}

#endif
