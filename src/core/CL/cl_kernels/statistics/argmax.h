/* Finds the work-item with the highest score in a group, and among equals the lowest position.
 *
 * It takes one round of 32-bit atomics for each word of the comparison, which every device has.
 */
#ifndef CLSTAT_STATISTICS_ARGMAX_H
#define CLSTAT_STATISTICS_ARGMAX_H

#include "statistics/together.h"

#define NO_POSITION UINT_MAX

typedef struct
{
    ulong score;
    uint position; // NO_POSITION: does not take part
} Candidate;

typedef struct
{
    uint high;
    uint low;
    uint position;
    uint skipped; // for statistics/extrema.h
} ArgMax;

INLINE void clear_candidate(Candidate *candidate)
{
    candidate->score = 0;
    candidate->position = NO_POSITION;
}

/* Positions must be offered in ascending order. Scores have 32 bits unless wide. */
INLINE void offer(Candidate *candidate, ulong score, uint position, const bool wide)
{
    const ulong best = wide ? candidate->score : (uint)candidate->score;
    const bool better = (score > best) | (candidate->position == NO_POSITION);
    const bool takes_over = better & (position != NO_POSITION);
    candidate->score = takes_over ? score : best;
    candidate->position = takes_over ? position : candidate->position;
}

/* A barrier must follow. */
INLINE void clear_argmaxes(local ArgMax *argmaxes, const uint count)
{
    FOR_SHARE_OF_GROUP(i, count)
    {
        argmaxes[i].high = 0;
        argmaxes[i].low = 0;
        argmaxes[i].position = NO_POSITION;
        argmaxes[i].skipped = UINT_MAX;
    }
}

/* Every work-item calls this, with its candidate for each ArgMax. */
INLINE void reduce_argmaxes(local ArgMax *argmaxes, const Candidate *candidates, const uint count, const bool wide)
{
    if (wide)
    {
        FOR_UNROLLED(i, count)
        {
            raise_together(&argmaxes[i].high, (uint)(candidates[i].score >> 32), true);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    FOR_UNROLLED(i, count)
    {
        raise_together(&argmaxes[i].low, (uint)candidates[i].score,
                       !wide || candidates[i].score >> 32 == argmaxes[i].high);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_UNROLLED(i, count)
    {
        if (candidates[i].score == upsample(argmaxes[i].high, argmaxes[i].low))
        {
            atomic_min(&argmaxes[i].position, candidates[i].position);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
