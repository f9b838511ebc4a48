/* Merges the extrema that the work-groups of one image left in the table into that image's record. */
#ifndef CLSTAT_STATISTICS_FOLD_H
#define CLSTAT_STATISTICS_FOLD_H

#include "statistics/argmax.h"
#include "statistics/record.h"

// The whole device waits for the last group's loads.
#if defined(HAND_OVER) && EXTREMES == 2
#define ROWS_AT_ONCE 4
#else
#define ROWS_AT_ONCE 1
#endif

/* Every work-item of one group calls this. The words are volatile as they may come from groups of this launch. */
INLINE void fold_rows(volatile global long *record, volatile global const long *rows, uint count,
                      local ArgMax *argmaxes)
{
#ifdef EXTREMA
    clear_argmaxes(argmaxes, EXTREMES);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Rows are in the order of their pixels, so the first row wins a tie.
    Candidate candidates[EXTREMES];
    FOR_UNROLLED(extreme, EXTREMES)
    {
        clear_candidate(candidates + extreme);
    }
    NO_UNROLL for (uint first = get_local_id(0); first < count; first += ROWS_AT_ONCE * get_local_size(0))
    {
        FOR_UNROLLED(i, ROWS_AT_ONCE)
        {
            const uint row = min(first + (uint)i * (uint)get_local_size(0), count - 1);
            FOR_UNROLLED(extreme, EXTREMES)
            {
                volatile global const long *words = rows + row * ROW_WORDS + 2 * extreme;
                offer(candidates + extreme, words[0] ^ (is_maximum(extreme) ? LONG_MIN : LONG_MAX),
                      words[1] != 0 ? row : NO_POSITION, true);
            }
        }
    }
    reduce_argmaxes(argmaxes, candidates, EXTREMES, true);

    FOR_SHARE_OF_GROUP(extreme, EXTREMES)
    {
        const uint row = argmaxes[extreme].position;
        if (row != NO_POSITION)
        {
            volatile global const long *words = rows + row * ROW_WORDS + 2 * extreme;
            merge_extreme(record, extreme, words[0], words[1]);
        }
    }
#endif
}

#endif
