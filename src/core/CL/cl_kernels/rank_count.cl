/* One pass of selection: counts the keys in each target's range, by bins. See order/search.h.
 *
 * -DDISTANCES  rank the distances from the median, whose middle values are the first pair of the record. Each value is
 *              measured from the nearer of the two, so the distances of integers are whole numbers; those of floats are
 *              fine_difference()s. As doubles, their two roundings and the MAD's own could add up to 1.25 ulp.
 *
 * It also takes the options of statistics/block.h. With -DCHANNEL_RANGES, windows narrow the selection.
 */
#include "order/counters.h"
#include "order/search.h"
#include "order/wave.h"
#include "statistics/block.h"

#if defined(DISTANCES) && defined(IS_FLOAT)
#include "common/float_difference.h"
typedef ulong key_t;
#elif ELEMENT_BITS == 64
typedef ulong key_t;
#else
typedef uint key_t;
#endif

/* What a work-item needs of one lane, and what it has seen there. */
typedef struct
{
    bool is_open;
    key_t first_key; // of the first slot
    key_t last_key;  // of the last
    order_t lower_middle;
    order_t upper_middle;
    number_t largest; // of the magnitudes in the first pass
    key_t counted_bits;
} Lane;

INLINE key_t key_of(number_t x, const Lane *lane, const Pass *pass)
{
#ifdef DISTANCES
    const order_t middle = order_of(x) <= lane->lower_middle ? lane->lower_middle : lane->upper_middle;
#ifdef IS_FLOAT
    return fine_difference(x, number_of_order(middle));
#else
    return (uint)max(x, middle) - (uint)min(x, middle);
#endif
#else
    return (key_t)order_of(x) + (key_t)pass->key_offset;
#endif
}

/* Of so many slots from first on, the first of the half that find_slot() goes on with. */
INLINE uint halve_slots(local const key_t *slot_keys, uint first, uint slots, key_t key)
{
    return first + (slot_keys[first + slots / 2] <= key ? slots / 2 : 0);
}

/* The last slot that starts at or below a key, or else the first. */
INLINE uint find_slot(local const key_t *slot_keys, uint slots, key_t key)
{
    uint slot = 0;
    NO_UNROLL for (; slots > 1; slots -= slots / 2)
    {
        slot = halve_slots(slot_keys, slot, slots, key);
    }
    return slot;
}

/* In the first pass the one range holds every key. */
INLINE void count_all(Notes *notes, const Block *block, uint channel, Lane *lane, const Pass *pass,
                      const Counters *counters)
{
    const uint shift = ELEMENT_BITS == 8 ? 0 : pass->shift;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        const key_t key = key_of(sample.a, lane, pass);
        note_if(notes, i, counters, channel * counters_per_lane(pass) + (uint)(key >> shift), sample.selected);
#ifdef IS_FLOAT
        lane->counted_bits |= sample.selected ? key : 0;
        lane->largest = max(lane->largest, sample.selected ? magnitude_of(sample.a) : 0);
#endif
    }
}

/* Two slots, as a median has, are told apart in registers. */
INLINE void count_in_ranges(Notes *notes, const Block *block, uint channel, Lane *lane, local const key_t *slot_keys,
                            const Pass *pass, const Counters *counters, const bool many_slots)
{
    const key_t range_keys = (key_t)1 << (pass->shift + pass->bits);
#ifndef GPU_SHAPE
    // A CPU's vectors take each step of find_slot() for all the pixels.
    uint *const slots = notes->indices;
    if (many_slots)
    {
        FOR_EACH_PIXEL(i, block)
        {
            slots[i] = 0;
        }
        NO_UNROLL for (uint left = pass->targets; left > 1; left -= left / 2)
        {
            FOR_EACH_PIXEL(i, block)
            {
                slots[i] = halve_slots(slot_keys, slots[i], left, key_of(sample_of(block, i, channel).a, lane, pass));
            }
        }
    }
#endif
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        const key_t key = key_of(sample.a, lane, pass);
#ifdef GPU_SHAPE
        const uint slot = many_slots ? find_slot(slot_keys, pass->targets, key) : key >= lane->last_key;
#else
        const uint slot = many_slots ? slots[i] : key >= lane->last_key;
#endif
        const key_t offset = key - (many_slots ? slot_keys[slot] : (slot != 0 ? lane->last_key : lane->first_key));
        const uint bin = (slot << pass->bits) + (uint)(offset >> pass->shift);
        const bool is_counted = sample.selected && offset < range_keys;
#ifdef GPU_SHAPE
        // Few keys are in range, so a warp can often skip the rest.
        if (!is_counted)
        {
            continue;
        }
#endif
        note_if(notes, i, counters, channel * counters_per_lane(pass) + bin, is_counted);
#ifdef IS_FLOAT
        lane->counted_bits |= is_counted ? key : 0;
#endif
    }
}

INLINE void count_lane(const Block *block, uint channel, Lane *lane, local const key_t *slot_keys, const Pass *pass,
                       const Counters *counters)
{
    Notes notes;
    // 8 bits are found in one pass.
    if (ELEMENT_BITS == 8 || pass->is_first)
    {
        count_all(&notes, block, channel, lane, pass, counters);
    }
    else if (pass->targets == 2)
    {
        count_in_ranges(&notes, block, channel, lane, slot_keys, pass, counters, false);
    }
    else
    {
        count_in_ranges(&notes, block, channel, lane, slot_keys, pass, counters, true);
    }
    count_notes(&notes, block->pixels, counters);
}

kernel void rank_count(global const uchar *restrict input, global const uchar *restrict second,
                       global const uchar *restrict mask, const Job job, const Wave wave, const Pass pass,
                       global ulong *scratch, global const Window *windows, local uint *memory)
{
    local key_t slot_keys[CHANNELS][MAX_TARGETS];

    Share share = share_in_wave(input, second, mask, job, wave);
    const ulong first_lane = (ulong)set_of(&share, wave) * CHANNELS;
    const uint first_search = (set_of(&share, wave) - wave.first_set) * CHANNELS;

    Lane lanes[CHANNELS];
    bool any_open = false;
    UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
    {
        const Search search = search_of(scratch, &pass, first_search + channel);
        Lane lane = {true, 0, 0, 0, 0, 0, 0};
#ifdef CHANNEL_RANGES
        lane.is_open = enter_window(share.filters + channel, windows + first_lane + channel, pass.only_active);
#endif
#ifdef DISTANCES
        global const long *record = (global const long *)scratch + (first_lane + channel) * pass.record_words;
        lane.lower_middle = lower_order(record, 0);
        lane.upper_middle = upper_order(record, 0);
#endif
        if (!pass.is_first)
        {
            lane.is_open = !*search.is_over;
            lane.first_key = search.slot_keys[0];
            lane.last_key = search.slot_keys[pass.targets - 1];
            FOR_SHARE_OF_GROUP(slot, pass.targets)
            {
                slot_keys[channel][slot] = search.slot_keys[slot];
            }
        }
        any_open |= lane.is_open;
        lanes[channel] = lane;
    }

    const uint num_counters = any_open ? CHANNELS * counters_per_lane(&pass) : 0;
    const Counters counters = cleared_counters(memory, num_counters, pass.copies);
    Cursor cursor = first_cursor(&share);
    NO_UNROLL while (any_open && cursor.block < share.end_block)
    {
        Block block;
        load_block(&block, &share, &cursor);
        advance(&cursor, &share);
        prefetch_block(&share, &cursor, &block);
        UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            if (lanes[channel].is_open)
            {
                count_lane(&block, channel, lanes + channel, slot_keys[channel], &pass, &counters);
            }
        }
    }

#ifdef IS_FLOAT
    UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
    {
        const uint flags = (channel + 1) * counters_per_lane(&pass) - FLAG_COUNTERS;
        count_if(&counters, flags + SAW_NAN, is_nan(lanes[channel].largest));
        count_if(&counters, flags + SAW_LOWER_BITS,
                 (lanes[channel].counted_bits & (((key_t)1 << pass.shift) - 1)) != 0);
    }
#endif
    publish_counters(&counters, num_counters, search_of(scratch, &pass, first_search).counters);
}
