/* What selection leaves on the device: a record of 64-bit words for each channel of each set, as RankLayout lays it
 * out.
 *
 * After the count come two orders for each quantile: those of the values that it lies between, which are the same if it
 * falls on a value. number_of_order() in element.h gives the values. They mean nothing unless has_ranks().
 *
 * For a MAD, the two middle distances follow as the keys of rank_count.cl, which have no sign.
 */
#ifndef CLSTAT_ORDER_RANKED_H
#define CLSTAT_ORDER_RANKED_H

#include "common/helpers.h"
#include "shared/order.h"

INLINE ulong ranked_count(global const long *record)
{
    return record[RANKED_COUNT_AT];
}

/* False if nothing was selected, or a NaN was. */
INLINE bool has_ranks(global const long *record)
{
    return ranked_count(record) != 0 && record[RANKED_HAS_NAN_AT] == 0;
}

INLINE long lower_order(global const long *record, uint pair)
{
    return record[RANKED_PAIRS_AT + 2 * pair];
}

INLINE long upper_order(global const long *record, uint pair)
{
    return record[RANKED_PAIRS_AT + 2 * pair + 1];
}

#endif
