/* Exact statistics of each image of a batch, added to that image's record of totals.
 *
 * The options are described where they take effect: the element type in common/element.h, the inputs and the
 * selection in statistics/sample.h, the statistics in statistics/accumulate.h, the launch shape in
 * statistics/block.h and statistics/digits.h, and the record in statistics/record.h.
 */
#include "statistics/accumulate.h"

/* totals       a record for each image, zero before the first launch of a run
 * next_totals  the records of the next run, cleared here since a launch for it would cost as much as a small image
 * table        a row for each work-group, for statistics_fold; unused where an image has one group
 */
kernel void statistics(global const uchar *restrict input, global const uchar *restrict second,
                       global const uchar *restrict mask, const Job job, global long *totals, global long *next_totals,
                       global long *table)
{
    local digit_t digits[GROUP_DIGITS];
#ifdef EXTREMA
    local Contest contests[EXTREMES];
    clear_contests(contests, EXTREMES);
#endif

    const Share share = share_of_group(input, second, mask, &job);
    Tally tally;
    accumulate(&tally, &share, digits);

    const bool alone = job.groups_per_image == 1;
    global long *record = totals + (ulong)share.image * RECORD_WORDS;
    global long *row = table + (ulong)get_group_id(0) * ROW_WORDS;

    FOR_SHARE_OF_GROUP(word, SUM_WORDS)
    {
        const long amount = word_of_group(digits, word);
#ifdef INT64_ATOMICS
        if (amount != 0)
        {
            atom_add(record + word, amount);
        }
#else
        if (alone)
        {
            record[word] += amount;
        }
        else
        {
            row[word] = amount;
        }
#endif
    }

    if (share.part == 0)
    {
        FOR_SHARE_OF_GROUP(word, RECORD_WORDS)
        {
            next_totals[(ulong)share.image * RECORD_WORDS + word] = 0;
        }
    }

#ifdef EXTREMA
    hold_contests(contests, tally.extremes, EXTREMES, WIDE_RANKS);
    FOR_SHARE_OF_GROUP(extreme, EXTREMES)
    {
        const Extreme found = locate_winner(contests + extreme, extreme, &share);
        const ulong place = found.place != 0 ? job.first_pixel + found.place : 0;
        if (alone)
        {
            merge_extreme(record, extreme, found.rank, place);
        }
        else
        {
            row[ROW_SUM_WORDS + 2 * extreme] = found.rank;
            row[ROW_SUM_WORDS + 2 * extreme + 1] = place;
        }
    }
#endif
}
