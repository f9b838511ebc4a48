/* Merges the table that one launch of statistics left into the records. One work-group takes one image.
 *
 * It takes the options of statistics/record.h
 */
#include "statistics/contest.h"
#include "statistics/record.h"

kernel void statistics_fold(global const long *restrict table, uint rows, uint first_image, global long *totals)
{
    global const long *image_rows = table + (ulong)get_group_id(0) * rows * ROW_WORDS;
    global long *record = totals + (first_image + (ulong)get_group_id(0)) * RECORD_WORDS;

#ifndef INT64_ATOMICS
    FOR_SHARE_OF_GROUP(word, SUM_WORDS)
    {
        long sum = record[word];
        for (uint row = 0; row < rows; ++row)
        {
            sum += image_rows[row * ROW_WORDS + word];
        }
        record[word] = sum;
    }
#endif

#ifdef EXTREMA
    local Contest contests[EXTREMES];
    clear_contests(contests, EXTREMES);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Rows are in the order of their pixels, so the first row wins a tie.
    global const long *extrema = image_rows + ROW_SUM_WORDS;
    Entry entries[EXTREMES];
    UNROLL for (uint extreme = 0; extreme < EXTREMES; ++extreme)
    {
        entries[extreme] = no_entry();
    }
    FOR_SHARE_OF_GROUP(row, rows)
    {
        UNROLL for (uint extreme = 0; extreme < EXTREMES; ++extreme)
        {
            global const long *words = extrema + row * ROW_WORDS + 2 * extreme;
            offer(entries + extreme, words[0] ^ (is_maximum(extreme) ? LONG_MIN : LONG_MAX),
                  words[1] != 0 ? row : NO_POSITION);
        }
    }
    hold_contests(contests, entries, EXTREMES, true);

    FOR_SHARE_OF_GROUP(extreme, EXTREMES)
    {
        const uint row = contests[extreme].position;
        if (row != NO_POSITION)
        {
            global const long *words = extrema + row * ROW_WORDS + 2 * extreme;
            merge_extreme(record, extreme, words[0], words[1]);
        }
    }
#endif
}
