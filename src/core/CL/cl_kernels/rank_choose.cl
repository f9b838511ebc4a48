/* Ends a pass of selection: narrows each search by the pass's counts, and leaves the counters zero. One work-group
 * takes one lane of the chunk. See order/search.h.
 */
#include "order/search.h"

/* Whether the values that a search has found with a shortlist are not the image's. */
INLINE bool has_missed(global const long *record, const RankPassParameters *pass, global const Zone *zone)
{
    bool is_in_zone = false;
    NO_UNROLL for (uint target = 0; target < pass->targets; ++target)
    {
        const ulong key = record[RANKED_PAIRS_AT + 2 * pass->first_pair + target] + pass->key_offset;
        is_in_zone |= key >= zone->least_key && key <= zone->greatest_key;
    }
    return is_in_zone && has_ranks(record);
}

kernel void rank_choose(const SetChunk chunk, const RankPassParameters pass, global RankTarget *searches,
                        global ulong *counters, global const long *quantiles, global long *records,
                        global const ClipWindow *windows, global Shortlist *list)
{
    local NarrowingMemory memory;

    const uint lane = get_group_id(0);
    const ulong lane_of_all = (ulong)chunk.first_set * pass.channels + lane;
    global RankTarget *search = search_of(searches, &pass, lane / pass.channels, 0, lane % pass.channels);
    global ulong *counts = counters_of(counters, &pass.digit, lane);
    const bool is_due = is_search_due(&pass, windows + lane_of_all, list);
    const bool is_open = is_due && has_bits_left(search, &pass.digit);
    const bool ends_listed = is_due && pass.is_last_digit && pass.round != 0 && is_readable(list, pass.round);
    narrow_search(search, is_open, counts, &pass.digit, &pass, quantiles, records + lane_of_all * pass.record_words,
                  &memory);

    FOR_SHARE_OF_GROUP(zone, ends_listed ? list->num_zones : 0)
    {
        if (has_missed(records, &pass, list->zones + zone))
        {
            atomic_xchg(&list->last_round, pass.round);
        }
    }
    FOR_SHARE_OF_GROUP(i, is_open ? pass.digit.counters_per_lane : 0)
    {
        counts[i] = 0;
    }
    FOR_SHARE_OF_GROUP(i, pass.earlier_counters)
    {
        counters[lane * pass.earlier_counters + i] = 0;
    }
}
