/* Binary searches in a line that has been sorted, in memory that takes any index.
 *
 * A header before this one defines Sorted, and sorted_value(), which gives the last value for an index beyond the end.
 */
#ifndef CLSTAT_AXIS_SORTED_H
#define CLSTAT_AXIS_SORTED_H

#include "axis/ranks.h"

/* Powers of two, falling, that can add up to any number up to the greatest, which is at least 1. */
#if defined(GPU_SHAPE) && !defined(MOBILE_GPU)
#define FOR_STEPS(step, greatest) UNROLL for (uint step = 64; step != 0; step /= 2) if (step <= (greatest))
#else
#define FOR_STEPS(step, greatest) NO_UNROLL for (uint step = 1u << (31 - clz((uint)(greatest))); step != 0; step /= 2)
#endif

/* The values that lie within some bounds. */
typedef struct
{
    uint first;
    uint count;
} Kept;

INLINE Kept find_kept(const Sorted *sorted, Bounds bounds, const uint length)
{
    uint below = 0;
    uint end = 0;
    FOR_STEPS(step, length)
    {
        below += sorted_value(sorted, below + step - 1) < bounds.lower ? step : 0;
        end += sorted_value(sorted, end + step - 1) <= bounds.upper ? step : 0;
    }
    const Kept kept = {min(below, length), sub_sat(min(end, length), min(below, length))};
    return kept;
}

INLINE sort_key_t sorted_distance(const Sorted *sorted, uint index, KeyPair middle)
{
    return distance_key(sorted_value(sorted, index), value_of_key(middle.lower), value_of_key(middle.upper));
}

/* The half of the kept values that is nearer to their middle is a run. Given that it starts after so many of them, this
 * returns whether it starts a step later still. */
INLINE bool starts_later(const Sorted *sorted, Kept kept, KeyPair middle, uint skipped, uint step)
{
    const uint run = (kept.count + 1) / 2;
    const uint index = kept.first + skipped + step - 1;
    return (sorted_distance(sorted, index, middle) > sorted_distance(sorted, index + run, middle)) &
           (skipped + step + run <= kept.count);
}

/* The middle ones of the kept values' distances from their middle, given the start of that run. */
INLINE KeyPair distances_at_run(const Sorted *sorted, Kept kept, KeyPair middle, uint skipped)
{
    const uint first = kept.first + skipped;
    const uint end = first + (kept.count + 1) / 2;
    const sort_key_t last = max(sorted_distance(sorted, first, middle), sorted_distance(sorted, end - 1, middle));
    const sort_key_t next =
        min(sorted_distance(sorted, end, middle), sorted_distance(sorted, skipped != 0 ? first - 1 : end, middle));
    const KeyPair found = {last, kept.count % 2 != 0 ? last : next};
    return found;
}

#endif
