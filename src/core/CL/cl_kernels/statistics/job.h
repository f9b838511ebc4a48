/* The partition of one launch's job that a work-group takes.
 *
 * -DCHANNEL_RANGES  each channel has a copy of the filter, whose range a kernel may change before it reads pixels
 * -DTILED           each tile of an image counts as an image
 * -DLABELLED        likewise for pieces of its one row, to which the kernel narrows its partition itself
 */
#ifndef CLSTAT_STATISTICS_JOB_H
#define CLSTAT_STATISTICS_JOB_H

#include "common/filter.h"
#include "common/plane.h"
#include "shared/statistics.h"

#define PIXEL_BYTES (CHANNELS * ELEMENT_BYTES)

#ifdef CHANNEL_RANGES
#define FILTERS (CHANNELS / LANE_GROUPS)
#else
#define FILTERS 1
#endif

/* One image's inputs, and which of its blocks this work-group takes. */
typedef struct
{
    Plane input;
    Plane second;
    Plane mask;
    ByteSteps input_steps;
    ByteSteps second_steps;
    ByteSteps mask_steps;
    Filter filters[FILTERS];
    uint image;
    uint part;       // number of the group among those of the image
    uint first_lane; // 0 unless each lane has groups of its own; see statistics/record.h
    uint unused;     // Mesa would keep a struct in memory if it had gaps and was returned
    uint width;
    uint blocks_per_row; // of the widest tile, so that the last blocks of a narrower one may be empty
    uint column_step;
    uint row_step;
    uint first_block;
    uint end_block;
    ulong first_pixel; // as the job's, but within the tile
} Partition;

INLINE uint tiles_per_image(const Job *job)
{
#if defined(TILED) || defined(LABELLED)
    return job->tiling.tiles;
#else
    return 1;
#endif
}

#if defined(TILED) || defined(LABELLED)
INLINE void narrow_partition(Partition *partition, const Job *job, uint x, uint y, uint width, uint height)
{
    partition->input.offset = pixel_offset(&partition->input, x, y);
    partition->second.offset = pixel_offset(&partition->second, x, y);
    partition->mask.offset = pixel_offset(&partition->mask, x, y);
    partition->first_pixel = (ulong)job->tiling.slice_y * width + job->tiling.slice_x;

    // A smaller tile may end before the slice starts.
    const uint columns = min(sub_sat(width, job->tiling.slice_x), (uint)job->width);
    const uint rows = columns != 0 ? min(sub_sat(height, job->tiling.slice_y), job->tiling.slice_height) : 0;
    partition->width = max(columns, 1u);
    const uint last_row_blocks = (columns + BLOCK_PIXELS - 1) / BLOCK_PIXELS;
    partition->end_block =
        min(partition->end_block, rows != 0 ? (rows - 1) * partition->blocks_per_row + last_row_blocks : 0);
}
#endif

INLINE uint2 with_carry(uint2 divided, uint divisor)
{
    return divided.y >= divisor ? (uint2)(divided.x + 1, divided.y - divisor) : divided;
}

/* index * size / tiles, for an index up to tiles. Mesa spends a thousand instructions on a division of 64 bits. */
INLINE uint start_of_tile(uint index, uint tiles, uint size)
{
    if (mul_hi(index, size) == 0)
    {
        return index * size / tiles;
    }
    // Multiplies by doubling, with each number as a quotient and a remainder. There are fewer than 2^31 tiles.
    uint2 start = 0;
    uint2 step = (uint2)(size / tiles, size % tiles);
    NO_UNROLL for (; index != 0; index /= 2)
    {
        start = index % 2 != 0 ? with_carry(start + step, tiles) : start;
        step = with_carry(2 * step, tiles);
    }
    return start.x;
}

INLINE void copy_steps(ByteSteps *to, const ByteSteps *from)
{
    to->within_row = from->within_row;
    to->past_row_end = from->past_row_end;
}

INLINE Partition partition_of_group(global const uchar *input, global const uchar *second, global const uchar *mask,
                                    const Job *job)
{
    const uint group = (uint)get_group_id(0) / LANE_GROUPS;
    Partition partition;
    partition.unused = 0;
    partition.first_lane = (uint)get_group_id(0) % LANE_GROUPS;
    partition.image = (uint)job->first_image + group / (uint)job->groups_per_image;
    partition.part = group % (uint)job->groups_per_image;

    const uint z = partition.image / tiles_per_image(job) % (uint)job->depth;
    const uint w = partition.image / tiles_per_image(job) / (uint)job->depth;
    set_plane(&partition.input, input, &job->input, z, w);
    set_plane(&partition.second, second, &job->second, z, w);
    set_plane(&partition.mask, mask, &job->mask, z, w);
    copy_steps(&partition.input_steps, &job->input_steps);
    copy_steps(&partition.second_steps, &job->second_steps);
    copy_steps(&partition.mask_steps, &job->mask_steps);
    UNROLL for (uint i = 0; i < FILTERS; ++i)
    {
        copy_filter(partition.filters + i, &job->filter);
    }

    partition.width = job->width;
    partition.blocks_per_row = job->blocks_per_row;
    partition.column_step = job->column_step;
    partition.row_step = job->row_step;
    partition.first_block = partition.part * (uint)job->blocks_per_group;
    partition.end_block = min(partition.first_block + (uint)job->blocks_per_group, (uint)job->blocks);
    partition.first_pixel = job->first_pixel;
#ifdef TILED
    const uint columns = job->tiling.columns;
    const uint rows = job->tiling.tiles / columns;
    const uint column = partition.image % columns;
    const uint row = partition.image / columns % rows;
    const uint x = start_of_tile(column, columns, job->tiling.covered_width);
    const uint y = start_of_tile(row, rows, job->tiling.covered_height);
    const uint right = min(start_of_tile(column + 1, columns, job->tiling.covered_width), job->tiling.region_width);
    const uint bottom = min(start_of_tile(row + 1, rows, job->tiling.covered_height), job->tiling.region_height);
    narrow_partition(&partition, job, x, y, right - x, bottom - y);
#endif
    return partition;
}

#endif
