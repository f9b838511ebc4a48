/* The sorted lists of video/row_tile.h, in registers.
 *
 * An entry is one key: its cost times TAGS, plus its tag, which numbers the candidates as they win ties. So min() and
 * max() alone insert a candidate, and no work-item of a warp waits for another's branch.
 *
 * -DTAGS  at least the candidates of one list; the greatest key must stay below 2^32 - 1
 * -DKEYS  in each list, at least its length
 *
 * The order has two tables: TAGS codes by their tags, and after LANES spare words, tags by slot, row and column.
 */
#ifndef CLSTAT_VIDEO_KEY_LISTS_H
#define CLSTAT_VIDEO_KEY_LISTS_H

#include "video/row_sums.h"

#define NO_KEY UINT_MAX

typedef struct
{
    uint keys[COLUMNS][KEYS];
    uint energies[COLUMNS];
} Lists;

/* Between the launches of a search, the costs in memory are keys. */
INLINE void load_lists(Lists *lists, const PatchJob *job, global const staged_t *own, global Match *entries,
                       bool is_first)
{
    measure_energies(lists->energies, job, own);
    UNROLL for (int i = 0; i < COLUMNS * KEYS; ++i)
    {
        lists->keys[i / KEYS][i % KEYS] = NO_KEY;
    }
    if (!is_first)
    {
        UNROLL for (int i = 0; i < KEYS; ++i, entries += job->list_stride)
        {
            UNROLL for (int q = 0; q < COLUMNS; ++q)
            {
                lists->keys[q][i] = i == 0 || i < job->keep ? entries[q].cost : NO_KEY;
            }
        }
    }
}

INLINE void insert_key(uint *keys, uint key)
{
    UNROLL for (int i = 0; i < KEYS; ++i)
    {
        const uint lower = min(keys[i], key);
        key = max(keys[i], key);
        keys[i] = lower;
    }
}

/* Of a place in the window and those right of it. */
INLINE void offer_costs(Lists *lists, const PatchJob *job, global Match *entries, global const uint *order,
                        const Window *window, int2 place, const cost_t costs[COLUMNS * LANES],
                        const bool are_candidates[COLUMNS * LANES])
{
    const int index = (window->slot * job->window + place.y) * job->window + place.x;
    global const uint *const tags = (global const uint *)((global const uchar *)order + 4 * (TAGS + LANES + index));
    UNROLL for (int i = 0; i < COLUMNS * LANES; ++i)
    {
        const uint key = (costs[i] + lists->energies[i / LANES]) * TAGS + tags[i % LANES];
        insert_key(lists->keys[i / LANES], are_candidates[i] ? key : NO_KEY);
    }
}

INLINE void store_lists(const Lists *lists, const PatchJob *job, global const staged_t *own, global Match *entries,
                        global const uint *order, bool is_last)
{
    UNROLL for (int i = 0; i < KEYS; ++i, entries += job->list_stride)
    {
        UNROLL for (int q = 0; q < COLUMNS; ++q)
        {
            const uint key = lists->keys[q][i];
            if (i == 0 || i < job->keep)
            {
                entries[q] = match_of(key, NO_CODE);
                if (is_last && key != NO_KEY)
                {
                    entries[q] = match_of(key / TAGS, order[key % TAGS]);
                }
            }
        }
    }
}

#endif
