/* The record of one image's totals: an array of 64-bit words, laid out by the host's RecordLayout.
 *
 * First come LANE_WORDS for each lane. Its counters take a word each; a sum takes several, of which word i weighs
 * 2^(32 i), so that adding records word by word adds their values with no carries to look after.
 *
 * -DLANES          lanes that a work-group takes
 * -DLANE_GROUPS    1, if those are all of the record's; otherwise LANES is 1, and so many groups read each pixel
 * -DNONZERO_AT, -DNON_FINITE_AT, -DSUM_AT, -DABS_SUM_AT, -DSQUARES_AT, -DLANE_WORDS
 *                  where each field starts; an absent one is empty
 * -DEXTREMA        each lane's minimum and maximum follow, as a rank and a pixel number plus 1. Zeros mean none yet.
 *
 * Groups add their sums straight to the record. They leave their extrema in a table, a row each, for statistics/fold.h.
 */
#ifndef CLSTAT_STATISTICS_RECORD_H
#define CLSTAT_STATISTICS_RECORD_H

#include "common/helpers.h"
#include "shared/statistics.h"

#define COUNT_AT 0
#define NAN_AT NON_FINITE_AT
#define POSITIVE_INFINITY_AT (NON_FINITE_AT + 1)
#define NEGATIVE_INFINITY_AT (NON_FINITE_AT + 2)

// Of the lanes that one group takes, as is EXTREMES.
#define SUM_WORDS (LANES * LANE_WORDS)

// Extreme 2 i is the minimum of lane i, and 2 i + 1 its maximum.
#ifdef EXTREMA
#define EXTREMES (2 * LANES)
#else
#define EXTREMES 0
#endif

#define EXTREMA_AT (SUM_WORDS * LANE_GROUPS)
#define ROW_WORDS (2 * EXTREMES * LANE_GROUPS)
#define RECORD_WORDS (EXTREMA_AT + ROW_WORDS)

INLINE bool is_maximum(uint extreme)
{
    return extreme % 2 != 0;
}

/* Puts a later pixel's rank in a record's extreme, if it beats the one there. */
INLINE void merge_extreme(volatile global long *record, uint extreme, long rank, ulong place)
{
    volatile global long *words = record + EXTREMA_AT + 2 * extreme;
    if (place != 0 && (words[1] == 0 || (is_maximum(extreme) ? rank > words[0] : rank < words[0])))
    {
        words[0] = rank;
        words[1] = place;
    }
}

#endif
