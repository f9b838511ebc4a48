/* One pass of selection: counts the keys in each target's range, by bins. See order/search.h.
 *
 * -DDISTANCES  rank the distances from the median, whose middle values are the first pair of the record. Each value is
 *              measured from the nearer of the two, so the distances of integers are whole numbers; those of floats are
 *              fine_difference()s. As doubles, their two roundings and the MAD's own could add up to 1.25 ulp.
 * -DNARROWS    a work-group can first narrow its own copy of the searches by the previous digit's counts, which saves
 *              a launch of rank_choose between two passes
 *
 * It also takes the options of order/count_blocks.h and order/listed.h. With -DCHANNEL_RANGES, windows narrow the
 * selection.
 */
#include "order/counters.h"
#include "order/listed.h"
#include "order/search.h"
#include "order/sets.h"

#if defined(DISTANCES) && defined(IS_FLOAT)
#include "common/float_difference.h"
typedef ulong key_t;
#elif ELEMENT_BITS == 64
typedef ulong key_t;
#else
typedef uint key_t;
#endif

#ifdef DISTANCES
#define IS_ONE_PAIR true
#else
#define IS_ONE_PAIR false
#endif

// A mobile GPU has too few registers for the middle values of many channels.
#if defined(DISTANCES) && defined(SHORT_BLOCKS) && CHANNELS > (ELEMENT_BITS == 64 ? 1 : 2)
#define MIDDLES_IN_LOCAL_MEMORY
#endif

/* What a work-item needs of one lane, and what it has seen there. */
typedef struct
{
    bool is_open;
#ifdef MIDDLES_IN_LOCAL_MEMORY
    local const order_t *middles;
#else
    order_t middles[2];
#endif
    number_t largest; // of the magnitudes in the first pass over the values
    key_t counted_bits;
} Lane;

typedef RankPassParameters PassParameters;

typedef struct
{
    local const key_t *slot_keys; // MAX_RANK_TARGETS for each channel
    Lane lanes[CHANNELS];
} Binner;

INLINE key_t key_of(number_t x, const Lane *lane, const PassParameters *pass)
{
#ifdef DISTANCES
    const order_t lower_middle = lane->middles[0];
    const order_t upper_middle = lane->middles[1];
    const order_t middle = order_of(x) <= lower_middle ? lower_middle : upper_middle;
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
INLINE void count_all(PendingCounts *pending, const Block *block, uint channel, Lane *lane, const PassParameters *pass,
                      const Counters *counters)
{
    const uint shift = ELEMENT_BITS == 8 ? 0 : pass->digit.shift;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        const key_t key = key_of(sample.a, lane, pass);
        add_pending(pending, i, counters, channel * pass->digit.counters_per_lane + (uint)(key >> shift),
                    sample.selected);
#ifdef IS_FLOAT
        lane->counted_bits |= sample.selected ? key : 0;
#endif
#if defined(IS_FLOAT) && !defined(DISTANCES)
        lane->largest = max(lane->largest, sample.selected ? magnitude_of(sample.a) : 0);
#endif
    }
}

/* Counts a key if it lies in the range of this slot, which starts at slot_key. */
INLINE void count_in_slot(PendingCounts *pending, size_t pixel, bool is_selected, key_t key, uint slot, key_t slot_key,
                          uint channel, Lane *lane, const RadixDigit *digit, const Counters *counters)
{
    const key_t offset = key - slot_key;
    const bool is_counted = is_selected && offset < (key_t)1 << (digit->shift + digit->bits);
#ifdef GPU_SHAPE
    // Few keys are in range, so a warp can often skip the rest.
    if (!is_counted)
    {
        return;
    }
#endif
    const uint bin = (slot << digit->bits) + (uint)(offset >> digit->shift);
    add_pending(pending, pixel, counters, channel * digit->counters_per_lane + bin, is_counted);
#ifdef IS_FLOAT
    lane->counted_bits |= is_counted ? key : 0;
#endif
}

/* Two slots, as a median has, are told apart in registers. */
INLINE void count_in_two_slots(PendingCounts *pending, const Block *block, uint channel, Lane *lane,
                               local const key_t *slot_keys, const PassParameters *pass, const Counters *counters)
{
    const key_t first_key = slot_keys[0];
    const key_t last_key = slot_keys[1];
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        const key_t key = key_of(sample.a, lane, pass);
        const uint slot = key >= last_key;
        count_in_slot(pending, i, sample.selected, key, slot, slot != 0 ? last_key : first_key, channel, lane,
                      &pass->digit, counters);
    }
}

INLINE void count_in_many_slots(PendingCounts *pending, const Block *block, uint channel, Lane *lane,
                                local const key_t *slot_keys, const PassParameters *pass, const Counters *counters)
{
#ifndef GPU_SHAPE
    // A CPU's vectors take each step of find_slot() for all the pixels.
    uint *const slots = pending->indices;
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
#endif
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = pick_sample(block, i, channel);
        const key_t key = key_of(sample.a, lane, pass);
#ifdef GPU_SHAPE
        const uint slot = find_slot(slot_keys, pass->targets, key);
#else
        const uint slot = slots[i];
#endif
        count_in_slot(pending, i, sample.selected, key, slot, slot_keys[slot], channel, lane, &pass->digit, counters);
    }
}

INLINE void count_channel(const Block *block, uint channel, const PassParameters *pass, Binner *binner,
                          const Counters *counters)
{
    Lane *const lane = binner->lanes + channel;
    local const key_t *slot_keys = binner->slot_keys + channel * MAX_RANK_TARGETS;
    if (!lane->is_open)
    {
        return;
    }
    PendingCounts pending;
    // 8 bits are found in one pass.
    if (ELEMENT_BITS == 8 || pass->digit.is_first)
    {
        count_all(&pending, block, channel, lane, pass, counters);
    }
    else if (IS_ONE_PAIR || pass->targets == 2)
    {
        count_in_two_slots(&pending, block, channel, lane, slot_keys, pass, counters);
    }
    else
    {
        count_in_many_slots(&pending, block, channel, lane, slot_keys, pass, counters);
    }
    count_pending(&pending, block->pixels, counters);
}

#include "order/count_blocks.h"

/* A search holds nothing until its first digit has been counted. */
INLINE void start_lane(Lane *lane, global const RankTarget *search, const PassParameters *pass,
                       global const long *record)
{
    lane->is_open = has_bits_left(search, &pass->digit);
    lane->largest = 0;
    lane->counted_bits = 0;
#ifdef DISTANCES
    // With a NaN there is no median. Counting nothing ends the search.
    lane->is_open &= has_ranks(record);
#endif
#if defined(DISTANCES) && !defined(MIDDLES_IN_LOCAL_MEMORY)
    lane->middles[0] = lower_order(record, 0);
    lane->middles[1] = upper_order(record, 0);
#endif
}

INLINE void count_flags(const Lane *lane, uint channel, const RadixDigit *digit, const Counters *counters)
{
#ifdef IS_FLOAT
    const uint flags = (channel + 1) * digit->counters_per_lane - FLAG_COUNTERS;
    count_if(counters, flags + SAW_NAN, is_nan(lane->largest));
    count_if(counters, flags + SAW_LOWER_BITS, (lane->counted_bits & (((key_t)1 << digit->shift) - 1)) != 0);
#endif
}

#ifdef LISTED
/* Counts what a zone of the shortlist has in the window, and says which keys that leaves in doubt. */
INLINE void count_zone(global Shortlist *list, uint index, const Filter *window, Lane *lane,
                       local const key_t *slot_keys, const PassParameters *pass, global ulong *totals)
{
    global Zone *zone = list->zones + index;
    ulong count = unlisted_in_zone(list, index);
    bool is_cut = false;
#ifdef CHANNEL_RANGES
    count = zone->upper >= window->lower && zone->lower <= window->upper ? count : 0;
    is_cut = zone->lower < window->lower || zone->upper > window->upper;
#endif
    const key_t key = key_of(number_of_order(zone->lower), lane, pass);
    const key_t other_key = key_of(number_of_order(zone->upper), lane, pass);
    const bool is_in_doubt = count != 0 && zone->lower < zone->upper;
    zone->least_key = is_in_doubt ? (is_cut ? 0 : min(key, other_key)) : 1;
    zone->greatest_key = is_in_doubt ? (is_cut ? ULONG_MAX : max(key, other_key)) : 0;

    const RadixDigit *digit = &pass->digit;
    const uint slot = digit->is_first ? 0 : find_slot(slot_keys, pass->targets, key);
    const key_t bin = (key - (digit->is_first ? 0 : slot_keys[slot])) >> digit->shift;
    if (count != 0 && bin >> digit->bits == 0)
    {
        add_to_total(totals + (slot << digit->bits) + bin, count);
        lane->counted_bits |= key;
    }
#ifdef IS_FLOAT
    lane->largest = list->has_nan && digit->is_first ? ~SIGN_BIT : lane->largest;
#endif
}
#endif

/* searches, totals  for the lanes of the chunk
 * records, windows  for all lanes
 */
kernel void rank_count(global const uchar *restrict input, global const uchar *restrict second,
                       global const uchar *restrict mask, const Job job, const SetChunk chunk,
                       const RankPassParameters pass, global RankTarget *searches, global ulong *totals,
                       global const long *quantiles, global long *records, global const ClipWindow *windows,
                       global Shortlist *list, global const uchar *restrict listed, local uint *memory)
{
    local key_t slot_keys[CHANNELS * MAX_RANK_TARGETS];

    Partition partition = partition_in_chunk(input, second, mask, job, chunk);
    const uint set = set_of(&partition, chunk) - chunk.first_set;
    records += (ulong)set_of(&partition, chunk) * CHANNELS * pass.record_words;
    windows += (ulong)set_of(&partition, chunk) * CHANNELS;
#ifdef NARROWS
    local NarrowingMemory narrowing;
    const uint copy = get_group_id(0) % pass.search_copies;
    NO_UNROLL for (uint channel = 0; channel < pass.channels; ++channel)
    {
        global RankTarget *search = search_of(searches, &pass, set, copy, channel);
        const bool is_open = pass.previous.bits != 0 && is_search_due(&pass, windows + channel, list) &&
                             has_bits_left(search, &pass.previous);
        narrow_search(search, is_open, counters_of(totals, &pass.previous, set * CHANNELS + channel), &pass.previous,
                      &pass, quantiles, copy == 0 ? records + channel * pass.record_words : 0, &narrowing);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
#else
    const uint copy = 0;
#endif

    Binner binner;
    binner.slot_keys = slot_keys;
    bool any_open = false;
    FOR_UNROLLED(channel, CHANNELS)
    {
        Lane *const lane = binner.lanes + channel;
        start_lane(lane, search_of(searches, &pass, set, copy, channel), &pass, records + channel * pass.record_words);
#ifdef CHANNEL_RANGES
        lane->is_open &= enter_window(partition.filters + channel, windows + channel, pass.only_active);
#endif
        any_open |= lane->is_open;
    }
#ifdef MIDDLES_IN_LOCAL_MEMORY
    local order_t middles[CHANNELS][2];
    FOR_SHARE_OF_GROUP(channel, CHANNELS)
    {
        middles[channel][0] = lower_order(records + channel * pass.record_words, 0);
        middles[channel][1] = upper_order(records + channel * pass.record_words, 0);
    }
    FOR_UNROLLED(channel, CHANNELS)
    {
        binner.lanes[channel].middles = middles[channel];
    }
#endif
#ifdef LISTED
    any_open &= is_search_due(&pass, windows, list);
    const bool reads_list = any_open && is_readable(list, pass.round);
    if (reads_list)
    {
        enter_list(&partition, list, listed, true);
    }
#endif
    partition.end_block = any_open ? partition.end_block : 0;
    FOR_SHARE_OF_GROUP(slot, pass.digit.is_first ? 0 : pass.targets)
    {
        FOR_UNROLLED(channel, CHANNELS)
        {
            slot_keys[channel * MAX_RANK_TARGETS + slot] =
                search_of(searches, &pass, set, copy, channel)[slot].slot_key;
        }
    }

    const uint num_counters = any_open ? CHANNELS * pass.digit.counters_per_lane : 0;
    Counters counters;
    clear_counters(&counters, memory, num_counters, pass.copies);
#ifdef LISTED
    FOR_SHARE_OF_GROUP(zone, reads_list && get_group_id(0) == 0 ? list->num_zones : 0)
    {
        count_zone(list, zone, partition.filters, binner.lanes, slot_keys, &pass, counters_of(totals, &pass.digit, 0));
    }
#endif
    count_blocks(&partition, &pass, &binner, &counters);
    FOR_UNROLLED(channel, CHANNELS)
    {
        count_flags(binner.lanes + channel, channel, &pass.digit, &counters);
    }
    publish_counters(&counters, num_counters, counters_of(totals, &pass.digit, set * CHANNELS));
}
