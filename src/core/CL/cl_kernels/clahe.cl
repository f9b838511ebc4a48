/* Zuiderveld's contrast-limited adaptive histogram equalisation of a U8 image.
 *
 * -DCPU  a group is one work-item
 */
#include "shared/window.h"
#include "video/tensor.h"

#define LEVELS 256
/* Neighbouring pixels are often equal, and are counted apart so that they need not wait for each other. */
#define COPIES 4

#ifdef CPU
#define LANES 1
#define LANE_ROWS 1
#define COLUMN 0
#define ROW 0
#define COUNT(counter) ++*(counter)
#define FOR_ROW(x, count) for (size_t x = 0; x < (count); ++x)
#else
#define LANES get_local_size(0)
#define LANE_ROWS get_local_size(1)
#define COLUMN get_local_id(0)
#define ROW get_local_id(1)
#define COUNT(counter) atomic_inc(counter)
#define FOR_ROW(x, count) NO_UNROLL for (uint x = COLUMN; x < (count); x += LANES)
#endif
#define FOR_SHARE(i, count) NO_UNROLL for (uint i = ROW * LANES + COLUMN; i < (count); i += LANES * LANE_ROWS)

/* A group makes the table of a tile. */
kernel void clahe_tables(const ClaheJob job, global const uchar *input, global uchar *tables)
{
    local uint counts[COPIES * LEVELS];
    const uint tile = get_group_id(0);
    FOR_SHARE(i, COPIES * LEVELS)
    {
        counts[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint left = tile % job.columns * job.tile_width;
    const uint right = left + job.tile_width;
    const uint top = tile / job.columns * job.tile_height;
    NO_UNROLL for (uint y = top + ROW; y < top + job.tile_height; y += LANE_ROWS)
    {
        global const uchar *const row = input + offset_in(&job.input, 0, mirror(y, job.height), 0);
        uint x = left + COLUMN;
        NO_UNROLL for (; x + (COPIES - 1) * LANES < min(right, job.width); x += COPIES * LANES)
        {
            FOR_UNROLLED(copy, COPIES)
            {
                COUNT(&counts[copy * LEVELS + row[(x + copy * LANES) * job.input.stride_x]]);
            }
        }
        NO_UNROLL for (; x < right; x += LANES)
        {
            COUNT(&counts[row[mirror(x, job.width) * job.input.stride_x]]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE(level, LEVELS)
    {
        uint count = 0;
        FOR_UNROLLED(copy, COPIES)
        {
            count += counts[copy * LEVELS + level];
        }
        counts[level] = min(count, job.limit);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (COLUMN == 0 && ROW == 0)
    {
        uint sum = 0;
        NO_UNROLL for (uint level = 0; level < LEVELS; ++level)
        {
            counts[level] = sum += counts[level];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // What the limit cut off is shared evenly among the levels, and the remainder at even steps from level 0.
    const uint cut = job.tile_width * job.tile_height - counts[LEVELS - 1];
    const uint remainder = cut % LEVELS;
    const uint step = LEVELS / max(remainder, 1u);
    FOR_SHARE(level, LEVELS)
    {
        const uint sum = counts[level] + (level + 1) * (cut / LEVELS) + min(level / step + 1, remainder);
        tables[(size_t)tile * LEVELS + level] = convert_uchar_sat_rte(sum * job.scale);
    }
}

/* A cell lies between the middles of four tiles. This is the first pixel of one along an axis. */
INLINE uint start_of_cell(uint cell, uint tile_size, uint size)
{
    return cell == 0 ? 0 : min(cell * tile_size - tile_size / 2, size);
}

INLINE void blend_row(global const uchar *restrict from, global uchar *restrict to, local const uint *restrict corners,
                      ulong from_step, ulong to_step, uint count, float first_weight, float weight_step, float below)
{
    FOR_ROW(x, count)
    {
        const uint four = corners[from[x * from_step]];
        const float right = first_weight + (int)x * weight_step;
        const float upper = (int)(four & 255) * (1 - right) + (int)(four >> 8 & 255) * right;
        const float lower = (int)(four >> 16 & 255) * (1 - right) + (int)(four >> 24) * right;
        // The sum's last bits are the nearest integer.
        to[x * to_step] = as_uint(upper + (lower - upper) * below + 0x1.8p23f);
    }
}

/* A group takes some rows of a cell. It puts the four tiles' entries for each level in one word. */
kernel void clahe_blend(const ClaheJob job, global const uchar *input, global const uchar *tables, global uchar *output)
{
    local uint corners[LEVELS];
    const uint column = (uint)get_group_id(0) % (job.columns + 1);
    const uint row = (uint)get_group_id(0) / (job.columns + 1);
    global const uchar *const above = tables + (size_t)sub_sat(row, 1u) * job.columns * LEVELS;
    global const uchar *const below = tables + (size_t)min(row, job.rows - 1) * job.columns * LEVELS;
    const uint before = sub_sat(column, 1u) * LEVELS;
    const uint after = min(column, job.columns - 1) * LEVELS;
    FOR_SHARE(level, LEVELS)
    {
        corners[level] = above[before + level] | (uint)above[after + level] << 8 | (uint)below[before + level] << 16 |
                         (uint)below[after + level] << 24;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint left = start_of_cell(column, job.tile_width, job.width);
    const uint count = start_of_cell(column + 1, job.tile_width, job.width) - left;
    const uint top = start_of_cell(row, job.tile_height, job.height) + get_global_id(2) * CLAHE_ROWS;
    const uint bottom = min(start_of_cell(row + 1, job.tile_height, job.height), top + CLAHE_ROWS);
    const float step = 1.0f / job.tile_width;
    const float first = (int)(left - column * job.tile_width) * step + 0.5f;
    NO_UNROLL for (uint y = top + ROW; y < bottom; y += LANE_ROWS)
    {
        global const uchar *const from = input + offset_in(&job.input, left, y, 0);
        global uchar *const to = output + offset_in(&job.output, left, y, 0);
        const float weight = (int)(y - row * job.tile_height) / (float)job.tile_height + 0.5f;
        // Only constant steps are vectorised.
        if (job.input.stride_x == 1 && job.output.stride_x == 1)
        {
            blend_row(from, to, corners, 1, 1, count, first, step, weight);
        }
        else
        {
            blend_row(from, to, corners, job.input.stride_x, job.output.stride_x, count, first, step, weight);
        }
    }
}
