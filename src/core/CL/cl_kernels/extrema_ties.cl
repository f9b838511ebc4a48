/* Every place where one image has its minimum or its maximum, in row-major order.
 *
 * count_ties counts each work-group's; list_ties then knows where in the lists each group's belong. Both take the
 * options of statistics.cl, and the ranks of the extrema; a NaN's rank stands for all NaNs.
 */
#include "statistics/extrema.h"

/* Mesa miscompiles the same test in bitwise operators. */
INLINE bool has_rank(Sample sample, long wanted)
{
    const rank_t rank = rank_of(sample);
    return sample.selected && (is_nan_rank((rank_t)wanted) ? is_nan_rank(rank) : rank == (rank_t)wanted);
}

INLINE uint ties_in(const Block *block, long wanted)
{
    uint count = 0;
    FOR_EACH_PIXEL(i, block)
    {
        count += has_rank(sample_of(block, i, 0), wanted) ? 1 : 0;
    }
    return count;
}

/* Every work-item calls this, and gets the sum of all amounts. */
INLINE uint sum_over_group(local uint *total, uint amount)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
    {
        *total = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (amount != 0)
    {
        atomic_add(total, amount);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return *total;
}

/* counts  the minimum's ties for each group, then the maximum's */
kernel void count_ties(global const uchar *restrict input, global const uchar *restrict second,
                       global const uchar *restrict mask, const Job job, long min_rank, long max_rank,
                       global uint *counts)
{
    local uint total;

    const Partition partition = partition_of_group(input, second, mask, &job);
    uint minima = 0;
    uint maxima = 0;
    NO_UNROLL for (Cursor cursor = first_cursor(&partition); cursor.block < partition.end_block;
                   advance(&cursor, &partition))
    {
        Block block;
        load_block(&block, &partition, &cursor);
        minima += ties_in(&block, min_rank);
        maxima += ties_in(&block, max_rank);
    }
    minima = sum_over_group(&total, minima);
    maxima = sum_over_group(&total, maxima);
    if (get_local_id(0) == 0)
    {
        counts[get_group_id(0)] = minima;
        counts[get_num_groups(0) + get_group_id(0)] = maxima;
    }
}

/* Lists the ties of one extreme.
 *
 * found         the minimum's and the maximum's ties in earlier launches
 * found_next    receives the same, with this launch's
 * image_width   the job's width is larger where rows adjoin
 * item_ties     a word for each work-item
 */
kernel void list_ties(global const uchar *restrict input, global const uchar *restrict second,
                      global const uchar *restrict mask, const Job job, long rank, uint extreme,
                      global const uint *counts, global const ulong *found, global ulong *found_next,
                      global int2 *places, ulong capacity, uint image_width, local uint *item_ties)
{
    local uint total;

    const uint group = get_group_id(0);
    const uint item = get_local_id(0);
    global const uint *group_ties = counts + extreme * get_num_groups(0);
    const bool is_last = group + 1 == get_num_groups(0);

    uint earlier = 0;
    FOR_SHARE_OF_GROUP(i, is_last || (group_ties[group] != 0 && capacity != 0) ? group : 0)
    {
        earlier += group_ties[i];
    }
    ulong next = found[extreme] + sum_over_group(&total, earlier);
    if (is_last && item == 0)
    {
        found_next[extreme] = next + group_ties[group];
    }

    // The whole group takes each step together, until it has listed its ties or the list is full.
    const Partition partition = partition_of_group(input, second, mask, &job);
    const ulong end = min(next + group_ties[group], capacity);
    Cursor cursor = first_cursor(&partition);
    NO_UNROLL for (uint step = partition.first_block; step < partition.end_block && next < end;
                   step += get_local_size(0))
    {
        Block block;
        uint ties = 0;
        if (cursor.block < partition.end_block)
        {
            load_block(&block, &partition, &cursor);
            ties = ties_in(&block, rank);
        }
        item_ties[item] = ties;
        const uint step_ties = sum_over_group(&total, ties);

        if (ties != 0)
        {
            ulong slot = next;
            for (uint i = 0; i < item; ++i)
            {
                slot += item_ties[i];
            }
            const uint x = cursor.column * BLOCK_PIXELS;
            NO_UNROLL for (uint i = 0; i < block.pixels && slot < end; ++i)
            {
                if (has_rank(sample_at(&partition, x + i, cursor.row, 0), rank))
                {
                    // A slice is whole rows, or a part of one.
                    const uint pixel = block.first + i;
                    places[slot++] = (int2)((int)(job.tiling.slice_x + pixel % image_width),
                                            (int)(job.tiling.slice_y + pixel / image_width));
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        next += step_ties;
        advance(&cursor, &partition);
    }
}
