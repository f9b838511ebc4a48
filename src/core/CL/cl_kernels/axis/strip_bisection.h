/* Finds ranks in the columns of a strip without sorting them, in a time that grows only as their length does. */
#ifndef CLSTAT_AXIS_STRIP_BISECTION_H
#define CLSTAT_AXIS_STRIP_BISECTION_H

#include "axis/strip_keys.h"

#define FOR_ROWS(row, block, columns, job)                                                                             \
    for (const uint16 *row = (block), *const row##_end = row + (job)->length * ((columns) / STRIP_BLOCK);              \
         row != row##_end; row += (columns) / STRIP_BLOCK)

/* Whether that is quicker than one sort, for so many pairs of ranks. */
INLINE bool is_worth_bisecting(uint pairs, const LineJob *job)
{
    return pairs <= 2 && job->length > 1500 * pairs * pairs;
}

/* The greatest key of each column that has no more than so many keys below it, two bits in each pass. */
INLINE uint16 keys_at_ranks(const uint16 *block, uint16 ranks, uint columns, const LineJob *job)
{
    uint16 found = 0;
    NO_UNROLL for (int shift = KEY_BITS - 2; shift >= 0; shift -= 2)
    {
        uint16 below[3] = {0, 0, 0};
        FOR_ROWS(row, block, columns, job)
        {
            FOR_UNROLLED(i, 3)
            {
                below[i] = *row < found + ((i + 1) << shift) ? below[i] + 1 : below[i];
            }
        }
        FOR_UNROLLED(i, 3)
        {
            found = below[i] <= ranks ? found + (1u << shift) : found;
        }
    }
    return found;
}

/* Replaces the ranks of a block of columns, the same or neighbours, by their keys. */
INLINE void bisect_block(uint16 *lower, uint16 *upper, const uint16 *block, uint columns, const LineJob *job)
{
    const uint16 found = keys_at_ranks(block, *lower, columns, job);
    uint16 through = 0;
    uint16 next = HIGHEST_KEY;
    FOR_ROWS(row, block, columns, job)
    {
        through = *row <= found ? through + 1 : through;
        next = ((*row > found) & (*row < next)) ? *row : next;
    }
    *lower = found;
    *upper = *upper < through ? found : next;
}

#endif
