/* Counts each channel's values by bins. See order/binning.h.
 *
 * It takes the options of statistics/block.h. Bytes are counted by value, and put in bins once for each work-group.
 */
#include "order/binning.h"
#include "order/counters.h"
#include "order/searching.h"
#include "order/sets.h"

#if ELEMENT_BITS == 64
INLINE long in_fixed_point(number_t x, uint top_scale)
{
    const long magnitude = (significand_of(x) << GUARD_BITS) >> min(top_scale - scale_of(x), 63u);
    return is_negative(x) ? -magnitude : magnitude;
}
#endif

/* How far a counted value lies above the lowest, in the units that histogram_range expects. */
INLINE float offset_of(number_t x, const Binning *binning)
{
    const number_t origin = number_of_order(binning->lowest);
#if ELEMENT_BITS == 64
    return (ulong)in_fixed_point(x, binning->top_scale) - (ulong)in_fixed_point(origin, binning->top_scale);
#elif defined(IS_FLOAT)
    // Halved, so that the difference cannot overflow.
    return 0.5f * as_float(x) - 0.5f * as_float(origin);
#else
    return (uint)x - (uint)origin;
#endif
}

INLINE bool is_counted(number_t x, const Binning *binning)
{
    return (order_of(x) >= (order_t)binning->lowest) & (order_of(x) <= (order_t)binning->highest);
}

/* The lowest bin that a counted value may lie in, for a side of -1, or the highest. It may lie beyond the ends. */
INLINE int bin_estimate(number_t x, const Binning *binning, const int side)
{
    const int position = (int)(offset_of(x, binning) * binning->scale + binning->start);
    return (position + side * binning->margin) >> POSITION_BITS;
}

/* The bin of a counted value. */
INLINE uint bin_of(number_t x, const Binning *binning, global const long *thresholds, uint bins)
{
    int low = bin_estimate(x, binning, -1);
    int high = bin_estimate(x, binning, 1);
    if (low != high)
    {
        low = max(low, 0);
        high = min(high, (int)bins - 1);
        NO_UNROLL while (low < high)
        {
            const int middle = (low + high + 1) / 2;
            const bool reached = order_of(x) >= thresholds[middle];
            low = reached ? middle : low;
            high = reached ? high : middle - 1;
        }
    }
    // An integer on the last edge has a position beyond it.
    return min((uint)low, bins - 1);
}

/* The channel's first bin has this index among those of the pass, modulo 2^32. */
INLINE void count_in_bins(const Block *block, uint channel, uint first, const Counters *counters,
                          const HistogramPassParameters *pass, const Binning *binning, global const long *thresholds)
{
#ifdef GPU_SHAPE
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = pick_sample(block, i, channel);
        if (sample.selected & is_counted(sample.a, binning))
        {
            const uint index = first + bin_of(sample.a, binning, thresholds, pass->bins);
            count_if(counters, index, index < pass->count);
        }
    }
#else
    // The few values near an edge wait, so that the others go in vectors.
    const uint near_edge = NO_COUNTER - 1;
    PendingCounts pending;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        const bool counts = sample.selected & is_counted(sample.a, binning);
        const number_t x = counts ? sample.a : number_of_order(binning->lowest);
        const int low = bin_estimate(x, binning, -1);
        const uint index = first + min((uint)low, pass->bins - 1);
        const bool is_clear = low == bin_estimate(x, binning, 1);
        add_pending(&pending, i, counters, is_clear ? index : near_edge, counts & (!is_clear | (index < pass->count)));
    }
    for (size_t i = 0; i < block->pixels; ++i)
    {
        uint index = pending.indices[i];
        if (index == near_edge)
        {
            index = first + bin_of(sample_of(block, i, channel).a, binning, thresholds, pass->bins);
        }
        count_if(counters, index, index < pass->count);
    }
#endif
}

INLINE void count_channel(const Block *block, uint channel, const Counters *counters,
                          const HistogramPassParameters *pass, const Binning *binning, global const long *thresholds)
{
#if ELEMENT_BITS == 8
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        count_if(counters, channel * 256 + (uchar)sample.a, sample.selected);
    }
#else
    const uint first_bin = channel * pass->bins;
    if (CHANNELS == 1 || (first_bin < pass->first + pass->count && pass->first < first_bin + pass->bins))
    {
        count_in_bins(block, channel, first_bin - pass->first, counters, pass, binning, thresholds);
    }
#endif
}

/* Member by member: Mesa keeps a struct in memory if it is copied whole. */
INLINE void read_binning(Binning *to, global const Binning *from)
{
    to->lowest = from->lowest;
    to->highest = from->highest;
    to->scale = from->scale;
    to->start = from->start;
    to->margin = from->margin;
    to->top_scale = from->top_scale;
}

/* counts  for each tile of each set, each channel's bins; zero before the first launch of a run */
kernel void histogram(global const uchar *restrict input, global const uchar *restrict second,
                      global const uchar *restrict mask, const Job job, const SetChunk chunk,
                      const HistogramPassParameters pass, global const long *restrict binnings,
                      global ulong *restrict counts, local uint *memory)
{
    const Share share = share_in_chunk(input, second, mask, job, chunk);
    const uint tiles = tiles_per_image(&job);
    const uint set = set_of(&share, chunk) / tiles;
    global const long *words = binnings + (set - chunk.first_set) * pass.binning_stride;
    Binning binning;
    read_binning(&binning, (global const Binning *)words);
    global const long *thresholds = words + BINNING_WORDS;
    global ulong *totals = counts + (ulong)(set * tiles + share.image % tiles) * CHANNELS * pass.bins;

    Counters counters;
    clear_counters(&counters, memory, pass.count, pass.copies);
    Cursor cursor = first_cursor(&share);
    NO_UNROLL while (cursor.block < share.end_block)
    {
        Block block;
        load_block(&block, &share, &cursor);
        advance(&cursor, &share);
        prefetch_block(&share, &cursor, &block);
        FOR_EACH_CHANNEL(channel, count_channel(&block, channel, &counters, &pass, &binning, thresholds))
    }

#if ELEMENT_BITS == 8
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(i, pass.count)
    {
        const number_t x = number_of(i % 256);
        const uint total = total_of(&counters, i);
        if (total != 0 && is_counted(x, &binning))
        {
            add_to_total(totals + i / 256 * pass.bins + bin_of(x, &binning, thresholds, pass.bins), total);
        }
    }
#else
    publish_counters(&counters, pass.count, totals + pass.first);
#endif
}
