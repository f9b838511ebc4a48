/* Counts each channel's values in the intervals between any ascending edges, which are orders.
 *
 * It takes the options of order/count_blocks.h. A value's interval is the number of edges at or below it. Orders that
 * share their leading 16 bits make a cell, and a table says which edges lie in each, so most values need no search.
 */
#include "common/long_float.h"
#include "order/counters.h"
#include "order/sets.h"

typedef IntervalPassParameters PassParameters;

typedef struct
{
    global const long *edges;
    global const uint *edges_before;
} Binner;

INLINE uint interval_of(long order, const PassParameters *pass, const Binner *binner)
{
    global const long *edges = binner->edges;
    const uint cell = (order >> pass->cell_shift) - pass->first_cell;
    uint low = binner->edges_before[cell];
    uint high = binner->edges_before[cell + 1];
    if (high - low > 2)
    {
        // A cell's edges are often evenly spaced. If they are not, the guess only costs two looks.
        const long first = edges[low];
        const long last = edges[high - 1];
        const float fraction = rough_float(clamp(order, first, last) - first) / rough_float(last - first + 1);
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

INLINE void count_channel(const Block *block, uint channel, const PassParameters *pass, const Binner *binner,
                          const Counters *counters)
{
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = pick_sample(block, i, channel);
        const long order = order_of(sample.a);
        if (sample.selected && order >= pass->lowest && order <= pass->highest)
        {
            const uint interval = interval_of(order, pass, binner) - pass->first;
            count_if(counters, interval * CHANNELS + channel, true);
        }
    }
}

#include "order/count_blocks.h"

/* edges_before  for each cell, and for one more, how many edges lie below it
 * counts        by interval, and within that by channel; zero before the first launch of a run
 */
kernel void count_intervals(global const uchar *restrict input, global const uchar *restrict second,
                            global const uchar *restrict mask, const Job job, const SetChunk chunk,
                            const IntervalPassParameters pass, global const long *restrict edges,
                            global const uint *restrict edges_before, global ulong *restrict counts, local uint *memory)
{
    const Partition partition = partition_in_chunk(input, second, mask, job, chunk);
    Binner binner = {edges, edges_before};
    count_into_totals(&partition, &pass, &binner, memory, pass.count * CHANNELS, pass.copies,
                      counts + pass.first * CHANNELS);
}
