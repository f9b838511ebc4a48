/* Counts each channel's values by bins. See order/binning.h.
 *
 * It takes the options of statistics/block.h. Bytes are counted by value, and put in bins once for each work-group.
 */
#include "order/binning.h"
#include "order/counters.h"
#include "order/wave.h"
#include "statistics/block.h"

/* The bins that one launch counts, numbered through the channels: all that fit local memory. Mirrors KernelSlab. */
typedef struct
{
    uint bins; // of one channel
    uint first;
    uint count;
    uint copies;
    ulong binning_stride; // in words; 0 if all sets share one
} Slab;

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

/* The channel's first bin has this index in the slab, modulo 2^32. */
INLINE void count_in_slab(const Block *block, uint channel, uint first, const Counters *counters, const Slab *slab,
                          const Binning *binning, global const long *thresholds)
{
#ifdef GPU_SHAPE
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        if (sample.selected & is_counted(sample.a, binning))
        {
            const uint index = first + bin_of(sample.a, binning, thresholds, slab->bins);
            count_if(counters, index, index < slab->count);
        }
    }
#else
    // The few values near an edge wait, so that the others go in vectors.
    const uint near_edge = NO_COUNTER - 1;
    Notes notes;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        const bool counts = sample.selected & is_counted(sample.a, binning);
        const number_t x = counts ? sample.a : number_of_order(binning->lowest);
        const int low = bin_estimate(x, binning, -1);
        const uint index = first + min((uint)low, slab->bins - 1);
        const bool is_sure = low == bin_estimate(x, binning, 1);
        note_if(&notes, i, counters, is_sure ? index : near_edge, counts & (!is_sure | (index < slab->count)));
    }
    for (size_t i = 0; i < block->pixels; ++i)
    {
        uint index = notes.indices[i];
        if (index == near_edge)
        {
            index = first + bin_of(sample_of(block, i, channel).a, binning, thresholds, slab->bins);
        }
        count_if(counters, index, index < slab->count);
    }
#endif
}

INLINE void count_channel(const Block *block, uint channel, const Counters *counters, const Slab *slab,
                          const Binning *binning, global const long *thresholds)
{
#if ELEMENT_BITS == 8
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        count_if(counters, channel * 256 + (uchar)sample.a, sample.selected);
    }
#else
    const uint first_bin = channel * slab->bins;
    if (CHANNELS == 1 || (first_bin < slab->first + slab->count && slab->first < first_bin + slab->bins))
    {
        count_in_slab(block, channel, first_bin - slab->first, counters, slab, binning, thresholds);
    }
#endif
}

/* counts  for each tile of each set, each channel's bins; zero before the first launch of a run */
kernel void histogram(global const uchar *restrict input, global const uchar *restrict second,
                      global const uchar *restrict mask, const Job job, const Wave wave, const Slab slab,
                      global const long *restrict binnings, global ulong *restrict counts, local uint *memory)
{
    const Share share = share_in_wave(input, second, mask, job, wave);
    const uint tiles = tiles_per_image(&job);
    const uint set = set_of(&share, wave) / tiles;
    global const long *words = binnings + (set - wave.first_set) * slab.binning_stride;
    const Binning binning = *(global const Binning *)words;
    global const long *thresholds = words + BINNING_WORDS;
    global ulong *totals = counts + (ulong)(set * tiles + share.image % tiles) * CHANNELS * slab.bins;

    const Counters counters = cleared_counters(memory, slab.count, slab.copies);
    Cursor cursor = first_cursor(&share);
    NO_UNROLL while (cursor.block < share.end_block)
    {
        Block block;
        load_block(&block, &share, &cursor);
        advance(&cursor, &share);
        prefetch_block(&share, &cursor, &block);
        UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            count_channel(&block, channel, &counters, &slab, &binning, thresholds);
        }
    }

#if ELEMENT_BITS == 8
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(i, slab.count)
    {
        const number_t x = number_of(i % 256);
        const uint total = total_of(&counters, i);
        if (total != 0 && is_counted(x, &binning))
        {
            add_to_total(totals + i / 256 * slab.bins + bin_of(x, &binning, thresholds, slab.bins), total);
        }
    }
#else
    publish_counters(&counters, slab.count, totals + slab.first);
#endif
}
