/* The exact count, sum and sum of squares of the values inside each lane's window, added to the record of its set.
 *
 * It takes the options of statistics.cl, with -DCHANNEL_RANGES, and that of order/listed.h.
 */
#include "order/listed.h"
#include "order/sets.h"
#include "statistics/accumulate.h"

/* state  each lane's window; and from word records_at on, each set's record */
kernel void clip_moments(global const uchar *restrict input, global const uchar *restrict second,
                         global const uchar *restrict mask, const Job job, const SetChunk chunk, global ulong *state,
                         ulong records_at, uint only_active, global Shortlist *list,
                         global const uchar *restrict listed)
{
    local digit_t digits[GROUP_DIGITS];

    Partition partition = partition_in_chunk(input, second, mask, job, chunk);
    const ulong set = set_of(&partition, chunk);
    bool any_open = false;
    global const ClipWindow *windows = (global const ClipWindow *)state + set * CHANNELS + partition.first_lane;
    FOR_UNROLLED(lane, LANES)
    {
        any_open |= enter_window(partition.filters + lane, windows + lane, only_active);
    }
#ifdef LISTED
    const bool holds_core =
        any_open && is_readable(list, 1) && windows->lower <= list->core[0] && windows->upper >= list->core[1];
    if (holds_core)
    {
        enter_list(&partition, list, listed, false);
    }
    FOR_SHARE_OF_GROUP(word, holds_core && get_group_id(0) == 0 ? RECORD_WORDS : 0)
    {
        add_to_total(state + records_at + word, core_sums_of(list)[word]);
    }
#endif
    partition.end_block = any_open ? partition.end_block : 0;

    Tally tally;
    accumulate(&tally, &partition, digits);
    publish_sums(state + records_at + set * RECORD_WORDS + partition.first_lane * LANE_WORDS, digits);
}
