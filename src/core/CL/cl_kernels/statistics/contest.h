/* Finds the work-item with the highest score in a group, and among equals the lowest position.
 *
 * It takes one round of 32-bit atomics for each word of the comparison, which every device has.
 */
#ifndef CLSTAT_STATISTICS_CONTEST_H
#define CLSTAT_STATISTICS_CONTEST_H

#include "statistics/together.h"

#define NO_POSITION UINT_MAX

typedef struct
{
    ulong score;
    uint position; // NO_POSITION: does not take part
} Entry;

typedef struct
{
    uint high;
    uint low;
    uint position;
} Contest;

INLINE void clear_entry(Entry *entry)
{
    entry->score = 0;
    entry->position = NO_POSITION;
}

/* Positions must be offered in ascending order. Scores have 32 bits unless wide. */
INLINE void offer(Entry *entry, ulong score, uint position, const bool wide)
{
    const ulong best = wide ? entry->score : (uint)entry->score;
    const bool better = (score > best) | (entry->position == NO_POSITION);
    const bool takes_over = better & (position != NO_POSITION);
    entry->score = takes_over ? score : best;
    entry->position = takes_over ? position : entry->position;
}

/* A barrier must follow. */
INLINE void clear_contests(local Contest *contests, const uint count)
{
    FOR_SHARE_OF_GROUP(i, count)
    {
        contests[i].high = 0;
        contests[i].low = 0;
        contests[i].position = NO_POSITION;
    }
}

/* Every work-item calls this, with its entry for each contest. */
INLINE void hold_contests(local Contest *contests, const Entry *entries, const uint count, const bool wide)
{
    if (wide)
    {
        FOR_UNROLLED(i, count)
        {
            raise_together(&contests[i].high, (uint)(entries[i].score >> 32), true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    FOR_UNROLLED(i, count)
    {
        raise_together(&contests[i].low, (uint)entries[i].score, !wide || entries[i].score >> 32 == contests[i].high);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_UNROLLED(i, count)
    {
        if (entries[i].score == upsample(contests[i].high, contests[i].low))
        {
            atomic_min(&contests[i].position, entries[i].position);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
