/* Counts each channel's values in the intervals between any ascending edges, which are orders.
 *
 * It takes the options of statistics/block.h. A value's interval is the number of edges at or below it. Orders that
 * share their leading 16 bits make a cell, and a table says which edges lie in each, so most values need no search.
 */
#include "order/counters.h"
#include "order/wave.h"
#include "statistics/block.h"

/* The intervals that one launch counts: all that fit local memory. Mirrors CLIntervalCountKernel::Slab. */
typedef struct
{
    long lowest; // the orders in them
    long highest;
    long first_cell;
    uint cell_shift;
    uint first;
    uint count;
    uint copies;
} Slab;

INLINE uint interval_of(long order, const Slab *slab, global const long *edges, global const uint *edges_before)
{
    const uint cell = (order >> slab->cell_shift) - slab->first_cell;
    uint low = edges_before[cell];
    uint high = edges_before[cell + 1];
    if (high - low > 2)
    {
        // A cell's edges are often evenly spaced. If they are not, the guess only costs two looks.
        const long first = edges[low];
        const long last = edges[high - 1];
        const float share = (float)(clamp(order, first, last) - first) / (float)(last - first + 1);
        const uint guess = min(low + (uint)(share * (high - 1 - low)), high - 1);
        const uint before = max(guess, low + 1) - 1;
        const uint after = min(guess + 2, high - 1);
        low = edges[before] <= order ? before + 1 : low;
        high = edges[after] > order ? after : high;
    }
    NO_UNROLL while (low < high)
    {
        const uint middle = (low + high) / 2;
        const bool is_reached = edges[middle] <= order;
        low = is_reached ? middle + 1 : low;
        high = is_reached ? high : middle;
    }
    return low;
}

/* edges_before  for each cell, and for one more, how many edges lie below it
 * counts        by interval, and within that by channel; zero before the first launch of a run
 */
kernel void count_intervals(global const uchar *restrict input, global const uchar *restrict second,
                            global const uchar *restrict mask, const Job job, const Wave wave, const Slab slab,
                            global const long *restrict edges, global const uint *restrict edges_before,
                            global ulong *restrict counts, local uint *memory)
{
    const Share share = share_in_wave(input, second, mask, job, wave);
    const Counters counters = cleared_counters(memory, slab.count * CHANNELS, slab.copies);
    NO_UNROLL for (Cursor cursor = first_cursor(&share); cursor.block < share.end_block; advance(&cursor, &share))
    {
        Block block;
        load_block(&block, &share, &cursor);
        FOR_EACH_PIXEL(i, &block)
        {
            UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
            {
                const Sample sample = sample_of(&block, i, channel);
                const long order = order_of(sample.a);
                if (sample.selected && order >= slab.lowest && order <= slab.highest)
                {
                    const uint interval = interval_of(order, &slab, edges, edges_before) - slab.first;
                    count_if(&counters, interval * CHANNELS + channel, true);
                }
            }
        }
    }
    publish_counters(&counters, slab.count * CHANNELS, counts + slab.first * CHANNELS);
}
