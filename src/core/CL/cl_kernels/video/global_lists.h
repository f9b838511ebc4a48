/* The sorted lists of video/row_tile.h, in global memory. A register holds the cost of each one's last entry, which few
 * candidates reach. */
#ifndef CLSTAT_VIDEO_GLOBAL_LISTS_H
#define CLSTAT_VIDEO_GLOBAL_LISTS_H

#include "video/row_sums.h"

// Until the search ends, the greatest energy stands in for each query's own, which frees a register for each.
#ifdef BY_PRODUCTS
#define STAND_IN (255u * 255 * PATCH * PATCH * CHANNELS)
#else
#define STAND_IN 0
#endif

typedef struct
{
    cost_t limits[COLUMNS];
} Lists;

INLINE void load_lists(Lists *lists, const PatchJob *job, global const staged_t *own, global Match *entries,
                       bool is_first)
{
    UNROLL for (int q = 0; q < COLUMNS; ++q)
    {
        lists->limits[q] = is_first ? NO_COST : entries[job->last_entry + q].cost;
    }
    for (ulong i = 0; is_first && i <= job->last_entry; i += job->list_stride)
    {
        UNROLL for (int q = 0; q < COLUMNS; ++q)
        {
            entries[i + q] = match_of(NO_COST, NO_CODE);
        }
    }
}

/* Of a place in the window and those right of it. The work-items of a warp insert together, whichever they insert. */
INLINE void offer_costs(Lists *lists, const PatchJob *job, global Match *entries, global const uint *order,
                        const Window *window, int2 place, const cost_t costs[COLUMNS * LANES],
                        const bool are_candidates[COLUMNS * LANES])
{
    uint hits = 0;
    UNROLL for (int i = 0; i < COLUMNS * LANES; ++i)
    {
        hits += are_candidates[i] && costs[i] + STAND_IN <= lists->limits[i / LANES] ? 1u << i : 0;
    }
    while (hits != 0)
    {
        const uint hit = 31 - clz(hits);
        hits ^= 1u << hit;
        cost_t cost = 0;
        UNROLL for (int i = 0; i < COLUMNS * LANES; ++i)
        {
            cost = select(cost, costs[i], (cost_t)(hit == i));
        }
        const Match match = match_of(cost + STAND_IN, code_at(window, place) + hit % LANES);
        global Match *const list = entries + hit / LANES;
        global const Match *const last = list + job->last_entry;
        if (precedes(job, match, match_of(last->cost, last->code)))
        {
            const cost_t limit = insert(job, list, match).cost;
            UNROLL for (int q = 0; q < COLUMNS; ++q)
            {
                lists->limits[q] = select(lists->limits[q], limit, (cost_t)(hit / LANES == q));
            }
        }
    }
}

INLINE void store_lists(const Lists *lists, const PatchJob *job, global const staged_t *own, global Match *entries,
                        global const uint *order, bool is_last)
{
    if (STAND_IN == 0 || !is_last)
    {
        return;
    }
    uint energies[COLUMNS];
    measure_energies(energies, job, own);
    for (int i = 0; i < list_length(job); ++i, entries += job->list_stride)
    {
        UNROLL for (int q = 0; q < COLUMNS; ++q)
        {
            entries[q].cost += entries[q].code != NO_CODE ? energies[q] - STAND_IN : 0;
        }
    }
}

#endif
