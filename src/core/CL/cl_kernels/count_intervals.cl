/* Counts each channel's values in the intervals between any ascending edges, which are orders.
 *
 * It takes the options of statistics/block.h. A value's interval is the number of edges at or below it. Orders that
 * share their leading 16 bits make a cell, and a table says which edges lie in each, so most values need no search.
 */
#include "order/counters.h"
#include "order/searching.h"
#include "order/sets.h"

INLINE uint interval_of(long order, const IntervalPassParameters *pass, global const long *edges,
                        global const uint *edges_before)
{
    const uint cell = (order >> pass->cell_shift) - pass->first_cell;
    uint low = edges_before[cell];
    uint high = edges_before[cell + 1];
    if (high - low > 2)
    {
        // A cell's edges are often evenly spaced. If they are not, the guess only costs two looks.
        const long first = edges[low];
        const long last = edges[high - 1];
        const float fraction = (float)(clamp(order, first, last) - first) / (float)(last - first + 1);
        const uint guess = min(low + (uint)(fraction * (high - 1 - low)), high - 1);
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

INLINE void count_channel(const Block *block, uint channel, const Counters *counters,
                          const IntervalPassParameters *pass, global const long *edges, global const uint *edges_before)
{
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = pick_sample(block, i, channel);
        const long order = order_of(sample.a);
        if (sample.selected && order >= pass->lowest && order <= pass->highest)
        {
            const uint interval = interval_of(order, pass, edges, edges_before) - pass->first;
            count_if(counters, interval * CHANNELS + channel, true);
        }
    }
}

/* edges_before  for each cell, and for one more, how many edges lie below it
 * counts        by interval, and within that by channel; zero before the first launch of a run
 */
kernel void count_intervals(global const uchar *restrict input, global const uchar *restrict second,
                            global const uchar *restrict mask, const Job job, const SetChunk chunk,
                            const IntervalPassParameters pass, global const long *restrict edges,
                            global const uint *restrict edges_before, global ulong *restrict counts, local uint *memory)
{
    const Share share = share_in_chunk(input, second, mask, job, chunk);
    Counters counters;
    clear_counters(&counters, memory, pass.count * CHANNELS, pass.copies);
    NO_UNROLL for (Cursor cursor = first_cursor(&share); cursor.block < share.end_block; advance(&cursor, &share))
    {
        Block block;
        load_block(&block, &share, &cursor);
        FOR_EACH_CHANNEL(channel, count_channel(&block, channel, &counters, &pass, edges, edges_before))
    }
    publish_counters(&counters, pass.count * CHANNELS, counts + pass.first * CHANNELS);
}
