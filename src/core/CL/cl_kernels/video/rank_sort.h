/* Sorting a short list of matches by counting, for each entry, those that precede it. */
#ifndef CLSTAT_VIDEO_RANK_SORT_H
#define CLSTAT_VIDEO_RANK_SORT_H

#include "video/job.h"

// Entries that are ranked together, so that each load and tie_order() serves that many comparisons.
#define RANKED 16

typedef struct
{
    Match matches[RANKED];
    int ranks[RANKED]; // how many entries precede each; more than any list holds, beyond its end
} Ranked;

/* The entries of a list from first on. */
INLINE Ranked rank_entries(const PatchJob *job, global const Match *list, int length, int first)
{
    Ranked ranked;
    ulong orders[RANKED];
    UNROLL for (int i = 0; i < RANKED; ++i)
    {
        ranked.matches[i] = list[min(first + i, length - 1) * job->list_stride];
        ranked.ranks[i] = first + i < length ? 0 : INT_MAX / 2;
        orders[i] = tie_order(job, ranked.matches[i].code);
    }
    _Pragma("unroll 2") for (int other = 0; other < length; ++other)
    {
        const Match rival = list[other * job->list_stride];
        const ulong order = tie_order(job, rival.code);
        UNROLL for (int i = 0; i < RANKED; ++i)
        {
            // precedes(), without a branch.
            const cost_t cost = ranked.matches[i].cost;
            ranked.ranks[i] += (rival.cost < cost) | ((rival.cost == cost) & (order < orders[i]));
        }
    }
    return ranked;
}

#endif
