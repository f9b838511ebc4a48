/* Exact statistics of each image of a batch, added to that image's record of totals.
 *
 * -DHAND_OVER  each image's last work-group does the work of statistics_fold, and posts the record to the host
 *
 * The other options are described where they take effect: the element type in common/element.h, the inputs and the
 * selection in statistics/sample.h, the statistics in statistics/accumulate.h, the launch shape in
 * statistics/block.h and statistics/digits.h, and the record in statistics/record.h.
 */
#include "common/hand_over.h"
#include "statistics/accumulate.h"
#include "statistics/fold.h"

INLINE void publish_extrema(global long *record, global long *row, bool alone, local ArgMax *argmaxes,
                            const Partition *partition)
{
    skip_to_best(argmaxes, partition);
    FOR_SHARE_OF_GROUP(extreme, EXTREMES)
    {
        const Extreme found = locate_extreme(argmaxes + extreme, extreme, partition);
        const ulong place = found.place != 0 ? partition->first_pixel + found.place : 0;
        const uint in_record = 2 * partition->first_lane + extreme;
        if (alone)
        {
            merge_extreme(record, in_record, found.rank, place);
        }
        else
        {
            row[2 * in_record] = found.rank;
            row[2 * in_record + 1] = place;
        }
    }
}

/* A tag of 0 posts nothing, and needs no mailbox. Each word is tagged, unless tags_at says where the records' tags go.
 */
kernel void statistics(global const uchar *restrict input, global const uchar *restrict second,
                       global const uchar *restrict mask, const Job job, global long *scratch,
                       const ScratchPlaces places, global ulong2 *mailbox, uint tag, uint tags_at
#ifdef LABELLED
                       ,
                       global const uint *restrict piece_starts
#endif
)
{
    local digit_t digits[GROUP_DIGITS];
    local ArgMax argmaxes[2 * LANES];
    clear_argmaxes(argmaxes, EXTREMES);

    Partition partition = partition_of_group(input, second, mask, &job);
#ifdef LABELLED
    piece_starts += partition.image % tiles_per_image(&job);
    narrow_partition(&partition, &job, piece_starts[0], 0, piece_starts[1] - piece_starts[0], 1);
#endif
#if defined(EXTREMA) && defined(SHORT_BLOCKS)
    // Locating an extreme takes all of this again, and a Mali lacks the registers to hold it through the loop.
    local Partition parked;
    FOR_SHARE_OF_GROUP(i, 1)
    {
        parked = partition;
    }
#endif
    Tally tally;
    accumulate(&tally, &partition, digits);

    const uint groups = job.groups_per_image;
    const ulong record_at = (ulong)partition.image * RECORD_WORDS;
    global long *record = scratch + places.totals + record_at;
    global long *row = scratch + places.table + (ulong)((uint)get_group_id(0) / LANE_GROUPS) * ROW_WORDS;

    publish_sums((global ulong *)record + partition.first_lane * LANE_WORDS, digits);
    if (partition.part == 0 && partition.first_lane == 0)
    {
        // A launch to clear the next run's totals would cost as much as a small image.
        FOR_SHARE_OF_GROUP(word, RECORD_WORDS)
        {
            scratch[places.next_totals + record_at + word] = 0;
        }
    }
#ifdef EXTREMA
    reduce_argmaxes(argmaxes, tally.extremes, EXTREMES, WIDE_RANKS);
#ifdef SHORT_BLOCKS
    const Partition again = parked;
    publish_extrema(record, row, groups == 1, argmaxes, &again);
#else
    publish_extrema(record, row, groups == 1, argmaxes, &partition);
#endif
#endif

#ifdef HAND_OVER
    local uint ticket;
    const bool folds = ROW_WORDS != 0 && groups != 1;
    if ((folds || tag != 0) &&
        is_last_group((global uint *)(scratch + places.tickets + partition.image), groups, &ticket))
    {
        if (ROW_WORDS != 0)
        {
            fold_rows(record, row - (ulong)partition.part * ROW_WORDS, folds ? groups : 0, argmaxes);
            barrier(CLK_GLOBAL_MEM_FENCE);
        }
        FOR_SHARE_OF_GROUP(word, tag != 0 ? RECORD_WORDS : 0)
        {
            post_in_record(mailbox, record_at + word, ((volatile global long *)record)[word], tag, tags_at);
        }
        if (tag != 0 && tags_at != 0)
        {
            post_tag((global uint *)mailbox + tags_at + partition.image, tag);
        }
    }
#endif
}
