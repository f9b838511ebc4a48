/* A square of queries for one work-item of patch_search_lanes.cl. Its sums are arrays, which suits a CPU's cache.
 *
 * -DTILE  queries along each side; 1 if they share no sums
 */
#ifndef CLSTAT_VIDEO_SQUARE_TILE_H
#define CLSTAT_VIDEO_SQUARE_TILE_H

#include "video/window.h"

#define TILE_COLUMNS TILE
#define TILE_ROWS TILE
#define LANE_ALIGNMENT 1
#define TILE_PIXELS SPAN(TILE)

// Longer rows would take minutes to compile on some drivers.
#if TILE_PIXELS * PLANES <= 96
#define UNROLL_ROW UNROLL
#else
#define UNROLL_ROW _Pragma("unroll 2")
#endif

INLINE sum_t add_pixel_at(sum_t sum, const PatchJob *job, global const staged_t *own, global const staged_t *other,
                          int x)
{
    operand_t pixel[PLANES];
    UNROLL for (int plane = 0; plane < PLANES; ++plane)
    {
        pixel[plane] = (operand_t)own[x + plane * plane_pitch(job)];
    }
    return add_pixel(sum, pixel, other + x, plane_pitch(job));
}

// What sum_rows() keeps for each column of queries: a lone query needs only the total.
#define KEPT_ROWS (TILE == 1 ? 1 : TILE_PIXELS)

/* The sums along the rows of each column's patches. */
INLINE void sum_rows(const PatchJob *job, global const staged_t *own, global const staged_t *other,
                     sum_t row_sums[TILE][KEPT_ROWS])
{
    row_sums[0][0] = EMPTY_SUM;
    NO_UNROLL for (int y = 0; y < TILE_PIXELS; ++y, own += row_pitch(job), other += row_pitch(job))
    {
#if TILE == 1
        sum_t sum = EMPTY_SUM;
        UNROLL_ROW for (int x = 0; x < PATCH; ++x)
        {
            sum = add_pixel_at(sum, job, own, other, x);
        }
        row_sums[0][0] += sum;
#else
        sum_t terms[TILE_PIXELS];
        UNROLL_ROW for (int x = 0; x < TILE_PIXELS; ++x)
        {
            terms[x] = add_pixel_at(EMPTY_SUM, job, own, other, x);
        }
        sum_t sums[TILE];
        SUM_ARRAY_WINDOWS(sums, TILE, terms)
        UNROLL for (int column = 0; column < TILE; ++column)
        {
            row_sums[column][y] = sums[column];
        }
#endif
    }
}

/* False only if no lane's cost is within the limit. */
INLINE bool may_reach(sum_t sums, cost_t limit)
{
#ifdef EXACT_SUMS
    const IN_LANES(int) reached = IN_LANES(convert_int)(sums <= limit);
#else
    const IN_LANES(int) reached = (IN_LANES(as_uint)(IN_LANES(convert_float)(sums)) & NAN_COST) <= limit;
#endif
#if LANES == 8
    const int4 four = reached.lo | reached.hi;
#else
    const int4 four = reached;
#endif
    return as_long(four.lo | four.hi) != 0;
}

/* Offers a query the candidates from a place on, of which the first lies at this pixel. Returns its list's last. */
INLINE Match offer(const PatchJob *job, const Window *window, global Match *list, Match last, sum_t sums, int2 place,
                   int2 pixel)
{
    SUM lanes[LANES];
    IN_LANES(vstore)(sums, 0, lanes);
    const uint code = code_at(window, place);
    const int count = min(LANES, job->window - place.x);
    NO_UNROLL for (int lane = 0; lane < count; ++lane)
    {
        const Match match = match_of(cost_of(lanes[lane]), code + lane);
        if (precedes(job, match, last) && place_code(place) + lane != window->own_place &&
            is_in_frame(job, PATCH, pixel + (int2)(lane, 0)))
        {
            last = insert(job, list, match);
        }
    }
    return last;
}

typedef struct
{
    global const staged_t *own; // at the corner of the first query
    int columns;
    int rows;
    Match lasts[TILE][TILE]; // of each query's list
} Tile;

INLINE void start_tile(Tile *tile, const PatchJob *job, int first_column, int first_row, global const staged_t *own,
                       global Match *lists, bool is_first)
{
    tile->own = own;
    tile->columns = min(TILE, job->columns - first_column);
    tile->rows = min(TILE, job->rows - first_row);
    for (int row = 0; row < tile->rows; ++row)
    {
        for (int column = 0; column < tile->columns; ++column)
        {
            global Match *const list = lists + list_of(job, column, row);
            NO_UNROLL for (int i = 0; is_first && i < list_length(job); ++i)
            {
                list[i * job->list_stride] = match_of(NO_COST, NO_CODE);
            }
            tile->lasts[column][row] = list[job->last_entry];
        }
    }
}

/* Offers each query the candidates from a place on. */
INLINE void offer_lanes(Tile *tile, const PatchJob *job, const Window *window, int2 place, global Match *lists,
                        global const uint *order)
{
    sum_t row_sums[TILE][KEPT_ROWS];
    sum_rows(job, tile->own, window->words + (long)place.y * row_pitch(job) + place.x, row_sums);
    const int rows = tile->rows;
    NO_UNROLL for (int column = 0; column < tile->columns; ++column)
    {
        sum_t sums[TILE];
#if TILE == 1
        sums[0] = row_sums[0][0];
#else
        SUM_ARRAY_WINDOWS(sums, TILE, row_sums[column])
#endif
        for (int row = 0; row < rows; ++row)
        {
            Match *const last = &tile->lasts[column][row];
            if (may_reach(sums[row], last->cost))
            {
                *last = offer(job, window, lists + list_of(job, column, row), *last, sums[row], place,
                              window->corner + place + (int2)(column, row) * STEP);
            }
        }
    }
}

/* The lists are always up to date. */
INLINE void finish_tile(const Tile *tile, const PatchJob *job, global Match *lists, global const uint *order,
                        bool is_last)
{
}

#endif
