/* Ends a pass of selection: narrows each search by the pass's counts, and leaves the counters zero. One work-group
 * takes one lane of the chunk. See order/search.h.
 */
#include "order/search.h"

kernel void rank_choose(const SetChunk chunk, const RankPassParameters pass, global RankTarget *searches,
                        global ulong *counters, global const long *quantiles, global long *records,
                        global const ClipWindow *windows)
{
    local NarrowingMemory memory;

    const uint lane = get_group_id(0);
    const ulong lane_of_all = (ulong)chunk.first_set * pass.channels + lane;
    global RankTarget *search = search_of(searches, &pass, lane / pass.channels, 0, lane % pass.channels);
    global ulong *counts = counters_of(counters, &pass.digit, lane);
    const bool is_open = is_search_open(search, &pass.digit, &pass, windows + lane_of_all);
    narrow_search(search, is_open, counts, &pass.digit, &pass, quantiles, records + lane_of_all * pass.record_words,
                  &memory);

    FOR_SHARE_OF_GROUP(i, is_open ? pass.digit.counters_per_lane : 0)
    {
        counts[i] = 0;
    }
    FOR_SHARE_OF_GROUP(i, pass.earlier_counters)
    {
        counters[lane * pass.earlier_counters + i] = 0;
    }
}
