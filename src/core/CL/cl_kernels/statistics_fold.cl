/* Merges the table that one launch of statistics left into the records. One work-group takes one image.
 *
 * It takes the options of statistics/record.h
 */
#include "statistics/fold.h"

kernel void statistics_fold(global long *scratch, const ScratchPlaces places, uint rows, uint first_image)
{
    local ArgMax argmaxes[2 * LANES];
    const uint image = get_group_id(0);
    fold_rows(scratch + places.totals + (ulong)(first_image + image) * RECORD_WORDS,
              scratch + places.table + (ulong)image * rows * ROW_WORDS, rows, argmaxes);
}
