/* The pass over a work-group's blocks that histograms, intervals and selection share. It takes the options of
 * order/counters.h and statistics/block.h.
 *
 * A kernel defines these before it includes this file:
 *
 * PassParameters   its argument
 * Binner           whatever else a work-item needs to find a value's counter
 * count_channel()  which counts one channel of a block
 */
#ifndef CLSTAT_ORDER_COUNT_BLOCKS_H
#define CLSTAT_ORDER_COUNT_BLOCKS_H

#include "order/counters.h"

/* Spelled out, as Mesa unrolls no loop that holds another, and a variable index would put the block in memory. */
INLINE void count_block(const Block *block, const PassParameters *pass, Binner *binner, const Counters *counters)
{
    count_channel(block, 0, pass, binner, counters);
#if CHANNELS > 1
    count_channel(block, 1, pass, binner, counters);
#endif
#if CHANNELS > 2
    count_channel(block, 2, pass, binner, counters);
#endif
#if CHANNELS > 3
    count_channel(block, 3, pass, binner, counters);
#endif
}

INLINE void count_blocks(const Partition *partition, const PassParameters *pass, Binner *binner,
                         const Counters *counters)
{
    Cursor cursor = first_cursor(partition);
    NO_UNROLL while (cursor.block < partition->end_block)
    {
        Block block;
        next_block(&block, &cursor, partition);
#if defined(GPU_SHAPE) && (ELEMENT_BITS == 8 || !defined(SHORT_BLOCKS))
        // Whole blocks get code of their own, which does not test each pixel against the row's end.
        if (block.pixels == BLOCK_PIXELS)
        {
            block.pixels = BLOCK_PIXELS;
            count_block(&block, pass, binner, counters);
            continue;
        }
#endif
        count_block(&block, pass, binner, counters);
    }
}

/* Every work-item calls this, to add the counts of the group's blocks to so many totals. */
INLINE void count_into_totals(const Partition *partition, const PassParameters *pass, Binner *binner,
                              local uint *memory, uint count, uint copies, global ulong *totals)
{
    Counters counters;
#ifdef GLOBAL_COUNTERS
    counters.totals = totals;
    count_blocks(partition, pass, binner, &counters);
#else
    clear_counters(&counters, memory, count, copies);
    count_blocks(partition, pass, binner, &counters);
    publish_counters(&counters, count, totals);
#endif
}

#endif
