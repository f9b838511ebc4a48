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

/* The pixels of a dense row that a GPU takes 16 at a time: how many come before them, and how many 16s there are. */
INLINE uint2 words_in(global const uchar *row, uint count, bool is_dense)
{
#ifdef CPU
    return 0;
#else
    const uint head = min(-(uint)(size_t)row % 16, count);
    return is_dense ? (uint2)(head, (count - head) / 16) : 0;
#endif
}

INLINE uint byte_of(uint4 words, uint i)
{
    return (i < 4 ? words.x : (i < 8 ? words.y : (i < 12 ? words.z : words.w))) >> (i % 4 * 8) & 255;
}

/* A group counts the levels in a part of a tile's rows. */
kernel void clahe_counts(const ClaheJob job, global const uchar *restrict input, global uint *restrict parts)
{
    local uint counts[COPIES * LEVELS];
    const uint tile = get_group_id(0);
    const uint part = get_global_id(2);
    FOR_SHARE(i, COPIES * LEVELS)
    {
        counts[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint left = tile % job.columns * job.tile_width;
    const uint right = left + job.tile_width;
    const uint top = tile / job.columns * job.tile_height;
    NO_UNROLL for (uint y = top + part * LANE_ROWS + ROW; y < top + job.tile_height; y += job.parts * LANE_ROWS)
    {
        global const uchar *const row = input + offset_in(&job.input, 0, mirror(y, job.height), 0);
        const uint2 words = words_in(row + left, sub_sat(min(right, job.width), left), job.input.stride_x == 1);
        FOR_ROW(x, words.x)
        {
            COUNT(&counts[row[left + x]]);
        }
        FOR_ROW(word, words.y)
        {
            const uint4 pixels = ((global const uint4 *)(row + left + words.x))[word];
            FOR_UNROLLED(i, 16)
            {
                COUNT(&counts[i % COPIES * LEVELS + byte_of(pixels, i)]);
            }
        }
        uint x = left + words.x + 16 * words.y + COLUMN;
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
        parts[((size_t)tile * job.parts + part) * LEVELS + level] = count;
    }
}

/* A group makes the table of a tile. */
kernel void clahe_tables(const ClaheJob job, global const uint *restrict parts, global uchar *restrict tables)
{
    local uint counts[LEVELS];
    const uint tile = get_group_id(0);
    FOR_SHARE(level, LEVELS)
    {
        uint count = 0;
        for (uint part = 0; part < job.parts; ++part)
        {
            count += parts[((size_t)tile * job.parts + part) * LEVELS + level];
        }
        counts[level] = min(count, job.limit);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (COLUMN == 0 && ROW == 0)
    {
        uint sum = 0;
        for (uint level = 0; level < LEVELS; ++level)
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

/* 2^23 plus one byte of a word. A GPU is slow to convert integers. */
INLINE float raised(uint word, uint byte)
{
    return as_float((word >> 8 * byte & 255) | 0x4B000000);
}

/* The lowest byte is the level. */
INLINE uint blend(uint four, float right, float below)
{
    const float upper = (raised(four, 0) - 0x1p23f) + (raised(four, 1) - raised(four, 0)) * right;
    const float lower = (raised(four, 2) - 0x1p23f) + (raised(four, 3) - raised(four, 2)) * right;
    // The sum's last bits are the nearest integer.
    return as_uint(upper + (lower - upper) * below + 0x1.8p23f);
}

INLINE void blend_row(global const uchar *restrict from, global uchar *restrict to, local const uint *restrict corners,
                      ulong from_step, ulong to_step, uint count, float first_weight, float weight_step, float below)
{
    const uint2 words = words_in(from, count, from_step == 1 && to_step == 1 && ((size_t)from ^ (size_t)to) % 16 == 0);
    FOR_ROW(word, words.y)
    {
        const uint4 pixels = ((global const uint4 *)(from + words.x))[word];
        const float first = (int)(words.x + 16 * word);
        uint4 blended = 0;
        FOR_UNROLLED(four, 4)
        {
            uint levels = 0;
            FOR_UNROLLED(i, 4)
            {
                const float right = first_weight + (first + (4 * four + i)) * weight_step;
                levels |= (blend(corners[byte_of(pixels, 4 * four + i)], right, below) & 255) << 8 * i;
            }
            blended = (uint4)(blended.yzw, levels);
        }
        ((global uint4 *)(to + words.x))[word] = blended;
    }
    FOR_ROW(i, count - 16 * words.y)
    {
        const size_t x = i < words.x ? i : i + 16 * words.y;
        to[x * to_step] = blend(corners[from[x * from_step]], first_weight + (int)x * weight_step, below);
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
