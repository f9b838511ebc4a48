/* A row of queries for one work-item of patch_search_lanes.cl, on a GPU whose private arrays lie in main memory.
 *
 * The options are those of video/row_sums.h, and of video/key_lists.h where the lists fit registers. The first entries
 * of neighbouring queries' lists are neighbours, and a row of queries has room for whole tiles.
 */
#ifndef CLSTAT_VIDEO_ROW_TILE_H
#define CLSTAT_VIDEO_ROW_TILE_H

#ifdef KEYS
#include "video/key_lists.h"
#else
#include "video/global_lists.h"
#endif

#define TILE_COLUMNS COLUMNS
#define TILE_ROWS 1
#define LANE_ALIGNMENT LANES

typedef struct
{
    global const staged_t *own; // at the corner of the first query
    Lists lists;
} Tile;

INLINE void start_tile(Tile *tile, const PatchJob *job, int first_column, int first_row, global const staged_t *own,
                       global Match *lists, bool is_first)
{
    tile->own = own;
    load_lists(&tile->lists, job, own, lists, is_first);
}

/* Offers each query the candidates from a place on. */
INLINE void offer_lanes(Tile *tile, const PatchJob *job, const Window *window, int2 place, global Match *lists,
                        global const uint *order)
{
    RowSums row;
    tile->own = sum_patches(&row, job, tile->own, word_near(window->words, place.y * row_pitch(job) + place.x));
    cost_t costs[COLUMNS * LANES];
    bool are_candidates[COLUMNS * LANES];
    UNROLL for (int i = 0; i < COLUMNS * LANES; ++i)
    {
        const int q = i / LANES;
        const int lane = i % LANES;
        const uint end = is_searched(window, job, place + (int2)(lane, 0)) ? job->width - PATCH + 1 : 0;
        are_candidates[i] = (uint)(window->corner.x + place.x + (q * STEP + lane)) < end;
        costs[i] = cost_in(&row, q, lane);
    }
    offer_costs(&tile->lists, job, lists, order, window, place, costs, are_candidates);
}

INLINE void finish_tile(const Tile *tile, const PatchJob *job, global Match *lists, global const uint *order,
                        bool is_last)
{
    store_lists(&tile->lists, job, tile->own, lists, order, is_last);
}

#endif
