/* Counts each channel's values by bins. See order/binning.h. Bytes are counted by value, and put in bins once for each
 * work-group.
 *
 * -DFIXED_COUNTERS  so many counters lie in an array of the kernel's own, in place of the memory that is passed. Its
 *                   constant address saves an addition for each value.
 *
 * It also takes the options of order/count_blocks.h.
 */
#include "common/long_float.h"
#include "order/binning.h"
#include "order/counters.h"
#include "order/sets.h"

typedef HistogramPassParameters PassParameters;

/* The members of a Binning that counting needs, and its thresholds. */
typedef struct
{
    global const long *thresholds;
    order_t lowest;
    order_t highest;
    float scale;
    float start;
    int margin;
    int clear_positions; // of a bin, which lie further than that from its edges
    uint top_scale;
} Binner;

INLINE void set_binner(Binner *binner, global const Binning *binning)
{
    // Mesa 22 miscompiles a cast of binning + 1.
    binner->thresholds = (global const long *)binning + BINNING_WORDS;
    binner->lowest = binning->lowest;
    binner->highest = binning->highest;
    binner->scale = binning->scale;
    binner->start = binning->start;
    binner->margin = binning->margin;
    binner->clear_positions = (1 << POSITION_BITS) - 2 * min(binning->margin, 1 << POSITION_BITS);
    binner->top_scale = binning->top_scale;
}

#if ELEMENT_BITS == 64
INLINE long in_fixed_point(number_t x, uint top_scale)
{
    const long magnitude = (significand_of(x) << GUARD_BITS) >> min(top_scale - scale_of(x), 63u);
    return is_negative(x) ? -magnitude : magnitude;
}
#endif

/* How far a counted value lies above the lowest, in the units that histogram_range expects. */
INLINE float offset_of(number_t x, const Binner *binner)
{
    const number_t origin = number_of_order(binner->lowest);
#if ELEMENT_BITS == 64
    const ulong offset = (ulong)in_fixed_point(x, binner->top_scale) - (ulong)in_fixed_point(origin, binner->top_scale);
#ifdef MESA_COMPILER
    return rough_float(offset);
#else
    return offset;
#endif
#elif defined(IS_FLOAT)
    // Halved, so that the difference cannot overflow.
    return 0.5f * as_float(x) - 0.5f * as_float(origin);
#else
    return (uint)x - (uint)origin;
#endif
}

INLINE bool is_counted(number_t x, const Binner *binner)
{
    return (order_of(x) >= binner->lowest) & (order_of(x) <= binner->highest);
}

INLINE int position_of(number_t x, const Binner *binner)
{
    return (int)(offset_of(x, binner) * binner->scale + binner->start);
}

/* The lowest bin that a counted value may lie in, for a side of -1, or the highest. It may lie beyond the ends. */
INLINE int bin_estimate(number_t x, const Binner *binner, const int side)
{
    return (position_of(x, binner) + side * binner->margin) >> POSITION_BITS;
}

/* The bin of a counted value. One step of the search is enough unless the margin is WIDEST_MARGIN. */
INLINE uint bin_of(number_t x, const Binner *binner, uint bins, const bool takes_one_step)
{
    int low = bin_estimate(x, binner, -1);
    int high = bin_estimate(x, binner, 1);
    if (low != high)
    {
        low = max(low, 0);
        high = min(high, (int)bins - 1);
        NO_UNROLL while (low < high)
        {
            const int middle = (low + high + 1) / 2;
            const bool reached = order_of(x) >= binner->thresholds[middle];
            low = reached ? middle : low;
            high = reached ? high : middle - 1;
#ifdef SEARCHES_STAY_ROLLED
            // NVIDIA's compiler would forget not to unroll a loop that has a break.
            if (takes_one_step)
            {
                break;
            }
#endif
        }
    }
    // An integer on the last edge has a position beyond it.
    return min((uint)low, bins - 1);
}

INLINE void count_value(number_t x, bool is_selected, uint first, const PassParameters *pass, const Binner *binner,
                        const Counters *counters, const bool takes_one_step)
{
    if (is_selected & is_counted(x, binner))
    {
        const uint index = first + bin_of(x, binner, pass->bins, takes_one_step);
        count_if(counters, index, index < pass->count);
    }
}

#if BLOCK_PIXELS <= 32
typedef uint pixel_bits_t;
#else
typedef ulong pixel_bits_t;
#endif

/* What can be told of a sample's counter without the thresholds. */
typedef struct
{
    uint index;
    bool is_counted; // there, in this pass
    bool is_near_edge;
} Estimate;

INLINE Estimate estimate_bin(Sample sample, uint first, const PassParameters *pass, const Binner *binner)
{
    const bool counts = sample.selected & is_counted(sample.a, binner);
#ifdef INLINE_PTX
    // Any float has an integer there.
    const number_t x = sample.a;
#else
    const number_t x = counts ? sample.a : number_of_order(binner->lowest);
#endif
    const int low = position_of(x, binner) - binner->margin;
    const bool is_clear = (low & ((1 << POSITION_BITS) - 1)) < binner->clear_positions;
#ifdef IS_FLOAT
    const uint index = first + (low >> POSITION_BITS);
#else
    const uint index = first + min((uint)(low >> POSITION_BITS), pass->bins - 1);
#endif
    const Estimate estimate = {index, counts & is_clear & (index < pass->count), counts & !is_clear};
    return estimate;
}

/* The channel's first bin has this index among those of the pass, modulo 2^32. */
INLINE void count_in_bins(const Block *block, uint channel, uint first, const PassParameters *pass,
                          const Binner *binner, const Counters *counters)
{
#ifdef SEARCHES_STAY_ROLLED
    if (binner->margin != WIDEST_MARGIN)
    {
        FOR_EACH_PIXEL(i, block)
        {
            const Sample sample = sample_of(block, i, channel);
            count_value(sample.a, sample.selected, first, pass, binner, counters, true);
        }
        return;
    }
#endif
#if defined(GPU_SHAPE) && !defined(SHORT_BLOCKS)
    // The few values near an edge wait, and with those that do not count go to a spare counter, so that none branches.
    pixel_bits_t near_edges = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Estimate estimate = estimate_bin(sample_of(block, i, channel), first, pass, binner);
#ifdef GLOBAL_COUNTERS
        count_if(counters, estimate.index, estimate.is_counted);
#else
        count_if(counters, estimate.is_counted ? estimate.index : pass->count, true);
#endif
        near_edges |= estimate.is_near_edge ? (pixel_bits_t)1 << i : 0;
    }
    NO_UNROLL for (; near_edges != 0; near_edges &= near_edges - 1)
    {
        const Sample sample = any_sample_of(block, popcount(~near_edges & (near_edges - 1)), channel);
        count_value(sample.a, true, first, pass, binner, counters, false);
    }
#elif defined(GPU_SHAPE)
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = pick_sample(block, i, channel);
        count_value(sample.a, sample.selected, first, pass, binner, counters, false);
    }
#else
    // Likewise, so that the others go in vectors.
    PendingCounts pending;
    uchar is_near_edge[BLOCK_PIXELS];
    uint near_edges = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Estimate estimate = estimate_bin(sample_of(block, i, channel), first, pass, binner);
        add_pending(&pending, i, counters, estimate.index, estimate.is_counted | estimate.is_near_edge);
        is_near_edge[i] = estimate.is_near_edge;
        near_edges += estimate.is_near_edge;
    }
    NO_UNROLL for (size_t i = 0; near_edges != 0; ++i)
    {
        if (is_near_edge[i])
        {
            const uint index = first + bin_of(sample_of(block, i, channel).a, binner, pass->bins, false);
            add_pending(&pending, i, counters, index, index < pass->count);
            --near_edges;
        }
    }
    count_pending(&pending, block->pixels, counters);
#endif
}

INLINE void count_channel(const Block *block, uint channel, const PassParameters *pass, const Binner *binner,
                          const Counters *counters)
{
#if ELEMENT_BITS == 8 && !defined(GPU_SHAPE)
    COUNT_IN_TURN(counters, i, (size_t)block->pixels, channel * BYTE_VALUES + (uchar)sample_of(block, i, channel).a,
                  sample_of(block, i, channel).selected ? 1 : 0)
#elif ELEMENT_BITS == 8
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        count_if(counters, channel * BYTE_VALUES + (uchar)sample.a, sample.selected);
    }
#else
    const uint first_bin = channel * pass->bins;
    if (CHANNELS == 1 || (first_bin < pass->first + pass->count && pass->first < first_bin + pass->bins))
    {
        count_in_bins(block, channel, first_bin - pass->first, pass, binner, counters);
    }
#endif
}

#include "order/count_blocks.h"

/* counts  for each tile of each set, each channel's bins; zero before the first launch of a run */
kernel void histogram(global const uchar *restrict input, global const uchar *restrict second,
                      global const uchar *restrict mask, const Job job, const SetChunk chunk,
                      const HistogramPassParameters pass, global const long *restrict binnings,
                      global ulong *restrict counts, local uint *memory)
{
    const Partition partition = partition_in_chunk(input, second, mask, job, chunk);
    const uint tiles = tiles_per_image(&job);
    const uint set = set_of(&partition, chunk) / tiles;
    global const long *words = binnings + (set - chunk.first_set) * pass.binning_stride;
    global ulong *totals = counts + (ulong)(set * tiles + partition.image % tiles) * CHANNELS * pass.bins;
    Binner binner;

#if ELEMENT_BITS == 8
#ifdef FIXED_COUNTERS
    local uint fixed_memory[FIXED_COUNTERS];
    memory = fixed_memory;
#endif
    Counters counters;
    clear_counters(&counters, memory, pass.count, pass.copies);
    count_blocks(&partition, &pass, 0, &counters);
    barrier(CLK_LOCAL_MEM_FENCE);

    set_binner(&binner, (global const Binning *)words);
    FOR_SHARE_OF_GROUP(i, pass.count)
    {
        const number_t x = number_of(i % BYTE_VALUES);
        const uint total = total_of(&counters, i);
        if (total != 0 && is_counted(x, &binner))
        {
            add_to_total(totals + i / BYTE_VALUES * pass.bins + bin_of(x, &binner, pass.bins, false), total);
        }
    }
#else
    set_binner(&binner, (global const Binning *)words);
#if defined(GPU_SHAPE) && !defined(SHORT_BLOCKS) && !defined(GLOBAL_COUNTERS)
    FOR_SHARE_OF_GROUP(copy, pass.copies)
    {
        memory[pass.count * pass.copies + copy] = 0; // the spare counter
    }
#endif
    count_into_totals(&partition, &pass, &binner, memory, pass.count, pass.copies, totals + pass.first);
#endif
}
