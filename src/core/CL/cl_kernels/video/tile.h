/* The distances of a tile of queries at one displacement, worked out by a whole work-group.
 *
 * Each work-item first sums down one column of pixels, for every row of queries. The sums cross over in local memory.
 * Each work-item then sums along one row, for a segment of neighbouring queries.
 *
 * -DGROUP      work-items, and columns of pixels
 * -DROWS       rows of queries; it divides GROUP
 * -DSEGMENT    queries of a work-item, at most 32. SEGMENT * STEP is a multiple of 4.
 * -DPITCH      sums between rows in local memory
 * -DHOLD_OWN   keep the query frame's column in registers
 * -DBATCH      candidates that are decoded at a time, at most GROUP
 */
#ifndef CLSTAT_VIDEO_TILE_H
#define CLSTAT_VIDEO_TILE_H

#include "common/packed_bytes.h"
#include "video/distance.h"

// Rows that a column may slide down after it is loaded.
#ifdef RUN
#define SLIDE 127
#else
#define SLIDE 0
#endif

#define TILE_COLUMNS ((GROUP - PATCH) / STEP + 1)
#define TILE_HEIGHT SPAN(ROWS)
#define ROW_PITCH (PLANES * STRIP)

#define COLUMN_WORDS ((TILE_HEIGHT + ROWS_IN_WORD - 1) / ROWS_IN_WORD)

typedef JOIN(SUM, 4) four_sums_t;
#define EXCHANGE_SIZE (ROWS * PITCH / 4)

typedef struct
{
    int2 pixel;  // at the top of this work-item's column
    int column;  // of the first query of its segment
    int row;     // of its segment
    uint exists; // a bit for each query of the segment that is asked for
    operand_t own[COLUMN_WORDS][PLANES];
} Tile;

/* The lowest count bits, for any count. */
INLINE uint bits_below(int count)
{
    return count >= 32 ? UINT_MAX : (1u << max(count, 0)) - 1;
}

INLINE global const staged_t *column_at(const PatchJob *job, global const staged_t *staged, int slot, int2 pixel)
{
    return staged + staged_index(job, slot, clamp(pixel.x, 0, job->width - 1),
                                 clamp(pixel.y, -TILE_HEIGHT - SLIDE, job->height));
}

INLINE void load_own(Tile *tile, const PatchJob *job, global const staged_t *staged)
{
    global const staged_t *own = column_at(job, staged, job->own_slot, tile->pixel);
    UNROLL for (int word = 0; word < COLUMN_WORDS; ++word)
    {
        UNROLL for (int plane = 0; plane < PLANES; ++plane)
        {
            tile->own[word][plane] = own[word * ROWS_IN_WORD * ROW_PITCH + plane * STRIP];
        }
    }
}

INLINE void start_tile(Tile *tile, const PatchJob *job, global const staged_t *staged, uint index,
                       local four_sums_t *exchange)
{
    const uint across = (job->columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const int first_column = index % across * TILE_COLUMNS;
    const int first_row = index / across * ROWS;
    const uint id = get_local_id(0);

    tile->pixel = query_at(job, first_column, first_row) + (int2)((int)id, 0);
    tile->column = first_column + id / ROWS * SEGMENT;
    tile->row = first_row + id % ROWS;
    const int end = min(first_column + TILE_COLUMNS, job->columns);
    tile->exists = tile->row < job->rows ? bits_below(min(end - tile->column, SEGMENT)) : 0;
#ifdef HOLD_OWN
    load_own(tile, job, staged);
#endif
    // The last segment reads beyond the columns that are written.
    FOR_SHARE_OF_GROUP(i, EXCHANGE_SIZE)
    {
        exchange[i] = (four_sums_t)0;
    }
}

#ifdef PACKED
INLINE void sum_down(const Tile *tile, global const staged_t *other, sum_t sums[ROWS])
{
    uint above[COLUMN_WORDS * ROWS_IN_WORD + 1];
    above[0] = 0;
    UNROLL for (int word = 0; word < COLUMN_WORDS; ++word)
    {
        const int row = word * ROWS_IN_WORD;
        const uint differences = byte_differences(tile->own[word][0], other[row * ROW_PITCH]);
        UNROLL for (int rows = 1; rows <= ROWS_IN_WORD; ++rows)
        {
            above[row + rows] = add_byte_distances(above[row], differences, rows * 4 / ROWS_IN_WORD);
        }
    }
    UNROLL for (int row = 0; row < ROWS; ++row)
    {
        sums[row] = above[row * STEP + PATCH] - above[row * STEP];
    }
}
#else
INLINE void sum_down(const Tile *tile, global const staged_t *other, sum_t sums[ROWS])
{
#define ADD_ROW(sum, y) add_pixel(sum, tile->own[y], other + (y)*ROW_PITCH, STRIP)
    SUM_WINDOWS(sums, ROWS, ADD_ROW)
}
#endif

/* All the group's work-items call this together. */
INLINE void publish_columns(const sum_t sums[ROWS], local four_sums_t *exchange)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int row = 0; row < ROWS; ++row)
    {
        ((local sum_t *)exchange)[row * PITCH + get_local_id(0)] = sums[row];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void sum_along(local const four_sums_t *exchange, sum_t sums[SEGMENT])
{
    const uint id = get_local_id(0);
    // Work-items beyond the last segment have no query, and no room is kept for them.
    const uint index = min(id / ROWS, (uint)(TILE_COLUMNS - 1) / SEGMENT);
    local const four_sums_t *segment = exchange + id % ROWS * (PITCH / 4) + index * (SEGMENT * STEP / 4);
    sum_t terms[SPAN(SEGMENT) + 3];
    UNROLL for (int i = 0; i < SPAN(SEGMENT); i += 4)
    {
        const four_sums_t four = segment[i / 4];
        terms[i] = four.x;
        terms[i + 1] = four.y;
        terms[i + 2] = four.z;
        terms[i + 3] = four.w;
    }
    SUM_ARRAY_WINDOWS(sums, SEGMENT, terms)
}

/* A bit for each query of this work-item's segment whose candidate at this shift lies inside the frame. */
INLINE uint queries_inside(const Tile *tile, const PatchJob *job, int2 shift)
{
    const int2 at = (int2)(job->x + tile->column * STEP, job->y + tile->row * STEP) + shift;
    const uint inside = bits_below((job->width - PATCH - at.x + STEP) / STEP) & ~bits_below((STEP - 1 - at.x) / STEP);
    return (uint)at.y <= (uint)(job->height - PATCH) ? inside & tile->exists : 0;
}

/* A candidate is its shift in x and y, its slot and its code. */
typedef int4 candidate_t;

/* Leaves a candidate's column sums for sum_along(), and returns queries_inside(). The whole group calls this. */
INLINE uint exchange_columns(Tile *tile, const PatchJob *job, global const staged_t *staged, candidate_t candidate,
                             local four_sums_t *exchange)
{
#ifndef HOLD_OWN
    load_own(tile, job, staged);
#endif
    sum_t sums[ROWS];
    sum_down(tile, column_at(job, staged, candidate.z, tile->pixel + candidate.xy), sums);
    publish_columns(sums, exchange);
    return queries_inside(tile, job, candidate.xy);
}

/* The candidate at an index of one part of the work. Ties are won by the lower index.
 *
 * With one match for each frame, a part is a frame. Else all candidates are handed to the parts in rounds, each
 * from a scrambled start, so that no pattern in a video can put the good ones into a few parts.
 */
INLINE candidate_t candidate_at(const PatchJob *job, global const WindowPlace *order, global const uchar *centres,
                                uint part, uint parts, uint index)
{
    const candidate_t none = (candidate_t)(0, FAR_AWAY, 0, (int)NO_CODE);
    uint slot = slot_of_part(job, part);
    uint place = index;
    if (!is_per_frame(job))
    {
        uint scrambled = (index + 1) * 0x9E3779B9u;
        scrambled = (scrambled ^ scrambled >> 15) * 0x85EBCA6Bu;
        const uint number = index * parts + (part + (scrambled >> 16)) % parts;
        if (number / job->slots >= job->window * job->window)
        {
            return none;
        }
        const uint2 peers = (uint2)(order[number / job->slots].first_peer, order[number / job->slots].peers);
        const uint among_peers = number - peers.x * job->slots;
        slot = among_peers / peers.y;
        place = peers.x + among_peers % peers.y;
    }
    const uint code = code_of(slot, order[place].column, order[place].row);
    const int2 shift = centre_of(job, centres, slot, 0, 0) + displacement_of(job, code);
    return is_itself(job, slot, shift) ? (candidate_t)(none.xyz, (int)code)
                                       : (candidate_t)(shift, (int)slot, (int)code);
}

/* Decodes the candidates from first on, and returns how many. All the group's work-items call this together. */
INLINE uint start_batch(local candidate_t *batch, const PatchJob *job, const PatchLaunch *launch,
                        global const WindowPlace *order, global const uchar *centres, uint parts, uint first)
{
    const uint count = min((uint)BATCH, launch->end - first);
    const uint id = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < count)
    {
        batch[id] = candidate_at(job, order, centres, launch->first_part + get_group_id(1), parts, first + id);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return count;
}

#endif
