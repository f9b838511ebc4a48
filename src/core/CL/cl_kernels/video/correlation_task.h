/* The distances of a search by correlation, from the planes of video/correlation.h.
 *
 * A work-group of 32 takes a tile of queries and a batch of candidates. Each work-item keeps the sums of a whole row of
 * the tile for a run of candidates of its own, and slides them down. No sum changes hands until the winners are picked.
 *
 * -DWINDOW   its width
 * -DCOLUMNS  of a tile, a multiple of 32
 * -DRUN      candidates of a work-item, side by side
 * -DLEG      rows of a tile that are served by one copy to local memory
 * -DDEPTH    rows of the window that a batch may touch
 *
 * The other options are those of video/correlation.h and common/warp.h.
 */
#ifndef CLSTAT_VIDEO_CORRELATION_TASK_H
#define CLSTAT_VIDEO_CORRELATION_TASK_H

#include "common/warp.h"
#include "video/correlation.h"

#define RUNS_IN_BATCH (TAGS / RUN)
#define RUNS_IN_ROW ((WINDOW + RUN - 1) / RUN)
#define TILE_WIDTH (COLUMNS + PATCH - 1)
#define FACTOR_VECTORS ((TILE_WIDTH + 3) / 4)

/* With this pitch a batch's runs, row after row, lie in different banks. */
#define PITCH_FOR(width) (((width) + WARP - 1) / WARP * WARP + RUNS_IN_ROW * RUN)
#define PAIRS_PITCH PITCH_FOR(TILE_WIDTH - 1)
#define ENERGIES_PITCH PITCH_FOR(COLUMNS - 1)
#define COPIED_ROWS (CHUNK_ROWS + DEPTH - 1)

// Lifts -2 own . other above 0.
#define LIFT (2u * 128 * 128 * PATCH * PATCH)

/* A chunk's part of the planes. The cache would cost a cycle for each of the lines that a load touches. */
typedef struct
{
    uint4 factors[CHUNK_ROWS * FACTOR_VECTORS];
    uint pairs[COPIED_ROWS * PAIRS_PITCH];
    uint energies[COPIED_ROWS * ENERGIES_PITCH];
    uint own_energies[CHUNK_ROWS * COLUMNS];
    uint codes[WARP * RUN];
    uint minima[WARP_MEMORY];
} Shared;

/* The column and row of a run's first candidate in the window. Runs beyond its edge repeat earlier candidates. */
INLINE uint2 place_of_run(uint run)
{
    run = min(run, RUNS_IN_ROW * WINDOW - 1u);
    return (uint2)(min(run % RUNS_IN_ROW * RUN, (uint)(WINDOW - RUN)), run / RUNS_IN_ROW);
}

/* Numbers a batch's candidates as they win ties, and leaves their codes under those tags. The lists' entries are
 * compared as 64-bit numbers, so a code here is a tie_code(). Every work-item calls this.
 */
INLINE void take_tags(uint tags[RUN], local uint *codes, const PatchJob *job, uint2 place)
{
    uint own[RUN];
    UNROLL for (int i = 0; i < RUN; ++i)
    {
        own[i] = tie_code(job, place.x + i, place.y);
        codes[get_local_id(0) * RUN + i] = own[i];
        tags[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int other = 0; other < TAGS; ++other)
    {
        UNROLL for (int i = 0; i < RUN; ++i)
        {
            tags[i] += codes[other] < own[i] ? 1 : 0;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLL for (int i = 0; i < RUN; ++i)
    {
        // Repeated candidates share a tag.
        atomic_xchg(codes + tags[i], own[i]);
    }
}

INLINE void copy_rows(local uint *to, const uint to_pitch, global const uint *from, uint from_pitch, const uint width,
                      const uint rows)
{
    const uint id = get_local_id(0);
    to += id;
    from += id;
    NO_UNROLL for (uint row = 0; row < rows; ++row, to += to_pitch, from += from_pitch)
    {
        UNROLL for (uint x = 0; x < width; x += WARP)
        {
            if (x + WARP <= width || x + id < width)
            {
                start_copy(to + x, from + x);
            }
        }
    }
}

/* Starts to copy what add_row() needs for a chunk. */
INLINE void copy_chunk(local Shared *shared, global const uint *factors, global const uint *pairs, uint pitch)
{
    copy_rows((local uint *)shared->factors, 4 * FACTOR_VECTORS, factors, pitch, 4 * FACTOR_VECTORS, CHUNK_ROWS);
    copy_rows(shared->pairs, PAIRS_PITCH, pairs, pitch, TILE_WIDTH + WINDOW - 1, COPIED_ROWS);
}

INLINE void add_row(uint sums[RUN][COLUMNS], local const uint4 *factors, local const uint *pairs)
{
    uint own[4 * FACTOR_VECTORS];
    UNROLL for (int i = 0; i < FACTOR_VECTORS; ++i)
    {
        const uint4 four = factors[i];
        own[4 * i] = four.x;
        own[4 * i + 1] = four.y;
        own[4 * i + 2] = four.z;
        own[4 * i + 3] = four.w;
    }

    uint before[RUN][TILE_WIDTH + 1];
    UNROLL for (int x = 0; x < TILE_WIDTH; ++x)
    {
        UNROLL for (int i = 0; i < RUN; ++i)
        {
            before[i][0] = 0;
            before[i][x + 1] = add_pair_products(before[i][x], own[x], pairs[(x + i) / 2 * 2], (x + i) % 2);
            if (x + 1 >= PATCH)
            {
                sums[i][x + 1 - PATCH] += before[i][x + 1] - before[i][x + 1 - PATCH];
            }
        }
    }
}

/* A batch of candidates in one slot, for one tile. */
typedef struct
{
    global const uint *staged;
    int slot;
    uint first_run;
    uint top; // of the batch in the window
    uint x;   // of the tile
    uint y;
    uint end; // of its rows
    local const uint *pairs;
    local const uint *energies;
    uint sums[RUN][COLUMNS];
} Task;

/* Moves the sums one row down. */
INLINE void slide(Task *task, local Shared *shared, uint row)
{
    add_row(task->sums, shared->factors + row * FACTOR_VECTORS, task->pairs + row * PAIRS_PITCH);
}

/* Leaves the sums of the tile's first row of queries. Every work-item calls this. */
INLINE void start_task(Task *task, local Shared *shared, const PatchJob *job, const CorrelationPlanes *planes,
                       global const uint *staged, int slot, uint batch, uint tile)
{
    task->staged = staged;
    task->slot = slot;
    task->first_run = batch * RUNS_IN_BATCH;
    task->top = place_of_run(task->first_run).y;
    task->x = tile % planes->strips * COLUMNS;
    task->y = tile / planes->strips * planes->tile_rows;
    task->end = min(task->y + planes->tile_rows, (uint)job->rows);
    const uint2 place = place_of_run(task->first_run + min((uint)get_local_id(0), RUNS_IN_BATCH - 1u));
    task->pairs = shared->pairs + (place.y - task->top) * PAIRS_PITCH + place.x;
    task->energies = shared->energies + (place.y - task->top) * ENERGIES_PITCH + place.x;

    uint tags[RUN];
    take_tags(tags, shared->codes, job, place);
    UNROLL for (int i = 0; i < RUN * COLUMNS; ++i)
    {
        task->sums[i % RUN][i / RUN] = LIFT * TAGS + tags[i % RUN];
    }

    NO_UNROLL for (uint chunk = task->y; chunk < task->y + PATCH; chunk += CHUNK_ROWS)
    {
        barrier(CLK_LOCAL_MEM_FENCE);
        copy_chunk(shared, staged + index_in_plane(planes, FIRST_FACTORS, task->x, chunk),
                   staged + index_in_plane(planes, PAIRS(slot), task->x, chunk + task->top), planes->pitch);
        finish_copies();
        NO_UNROLL for (uint row = 0; row < min((uint)CHUNK_ROWS, task->y + PATCH - chunk); ++row)
        {
            slide(task, shared, row);
        }
    }
}

/* Copies what the rows of queries from chunk on need, and returns how many those are. Every work-item calls this. */
INLINE uint start_chunk(const Task *task, local Shared *shared, const PatchJob *job, const CorrelationPlanes *planes,
                        uint chunk)
{
    global const uint *const staged = task->staged;
    const uint x = task->x;
    barrier(CLK_LOCAL_MEM_FENCE);
    copy_chunk(shared, staged + index_in_plane(planes, FACTORS, x, chunk + PATCH),
               staged + index_in_plane(planes, PAIRS(task->slot), x, chunk + PATCH + task->top), planes->pitch);
    copy_rows(shared->energies, ENERGIES_PITCH,
              staged + index_in_plane(planes, ENERGIES(task->slot), x, chunk + task->top), planes->pitch,
              COLUMNS + WINDOW - 1, COPIED_ROWS);
    copy_rows(shared->own_energies, COLUMNS,
              staged + index_in_plane(planes, ENERGIES(job->own_slot), x + WINDOW / 2, chunk + WINDOW / 2),
              planes->pitch, COLUMNS, CHUNK_ROWS);
    finish_copies();
    return min((uint)CHUNK_ROWS, task->end - chunk);
}

/* What key / TAGS lacks of the distance, for column first + get_local_id(0) of a chunk's row. */
INLINE uint rest_of_distance(local const Shared *shared, uint row, const int first)
{
    return shared->own_energies[row * COLUMNS + first + get_local_id(0)] / TAGS - LIFT;
}

/* The batch's best key for column first + get_local_id(0) of a chunk's row. Every work-item calls this.
 *
 * Given a floor for each column, it is the least of key - floor instead, in which lower keys wrap around.
 */
INLINE uint winner_of(const Task *task, local Shared *shared, uint row, const int first, const bool has_floors,
                      local const uint *floors)
{
    local const uint *const energies = task->energies + row * ENERGIES_PITCH + first;
    uint keys[WARP];
    UNROLL for (int x = 0; x < WARP; ++x)
    {
        keys[x] = OUTSIDE;
        UNROLL for (int i = 0; i < RUN; ++i)
        {
            // Adding OUTSIDE wraps, and max() then restores it.
            const uint key = max(task->sums[i][first + x] + energies[x + i], energies[x + i]);
            keys[x] = min(keys[x], has_floors ? key - floors[x] : key);
        }
    }
    return least_in_warp(keys, shared->minima);
}

#endif
