/* Patch search without local memory or barriers: for CPUs, for mobile GPUs, and for queries that share no sums.
 *
 * A work-item takes a tile of queries and one frame, and LANES neighbouring candidates at a time. It keeps a sorted
 * list for each query: the list of that frame, or of all. The options are those of video/distance.h, and of one shape
 * of tile:
 *
 * -DTILE     a square, whose sums are arrays: video/square_tile.h
 * -DCOLUMNS  a row, whose sums are registers: video/row_tile.h
 *
 * Either defines a Tile, with start_tile(), offer_lanes() and finish_tile().
 */
#ifdef COLUMNS
#include "video/row_tile.h"
#else
#include "video/square_tile.h"
#endif

/* The likeliest rows come first, so that few later candidates enter a list. */
INLINE int row_in_turn(const PatchJob *job, int step)
{
    return (job->window >> 1) + (step & 1 ? ~(step >> 1) : step >> 1);
}

/* A part is a frame, and a step is a row of the window. Frames that share their lists need a launch each. */
kernel void search_lanes(PatchJob job, PatchLaunch launch, global const staged_t *restrict staged,
                         global const uchar *restrict centres, global Match *restrict lists,
                         global const uint *restrict order)
{
    if (get_global_id(0) >= launch.tiles)
    {
        return;
    }
    const uint across = (job.columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const uint index = launch.first_tile + get_global_id(0);
    const int first_column = index % across * TILE_COLUMNS;
    const int first_row = index / across * TILE_ROWS;
    const int part = launch.first_part + get_global_id(1);
    const int slot = is_per_frame(&job) ? slot_of_part(&job, part) : launch.slot;
    const int2 query = query_at(&job, first_column, first_row);
    const int2 shift = corner_of(&job, centres, slot, first_column, first_row);

    Window window;
    window.slot = launch.slot;
    window.corner = query + shift;
    const bool holds_itself = slot == job.own_slot && (uint)-shift.x < job.window && (uint)-shift.y < job.window;
    window.own_place = holds_itself ? place_code(-shift) : NO_CODE;
    global const staged_t *const own =
        ADVANCED(global const staged_t, staged, staged_index(&job, job.own_slot, query.x, query.y));
    const long corner = staged_index(&job, slot, window.corner.x, window.corner.y);
    window.words = ADVANCED(global const staged_t, staged, corner);
    const ulong list = list_of(&job, first_column, first_row) + (is_per_frame(&job) ? part * job.list_stride : 0);
    lists = ADVANCED(global Match, lists, list);

    Tile tile;
    start_tile(&tile, &job, first_column, first_row, own, lists, launch.starts_lists);
    // Two loops would hold more registers. Each row starts at or before the first column, at an aligned word.
    int column = launch.first_column - ((int)corner & (LANE_ALIGNMENT - 1));
    NO_UNROLL for (int step = launch.begin; step < launch.end;)
    {
        const int2 place = (int2)(column, row_in_turn(&job, step));
        const int2 at = window.corner + place;
        if (at.x + (TILE_COLUMNS - 1) * STEP + LANES > 0 && at.x <= job.width - PATCH &&
            at.y + (TILE_ROWS - 1) * STEP >= 0 && at.y <= job.height - PATCH)
        {
            offer_lanes(&tile, &job, &window, place, lists, order);
        }
        column += LANES;
        const bool is_in_row = column + LANE_ALIGNMENT - 1 < launch.end_column;
        step += is_in_row ? 0 : 1;
        column = is_in_row ? column : launch.first_column - (-column & (LANE_ALIGNMENT - 1));
    }
    finish_tile(&tile, &job, lists, order, launch.ends_lists);
}
