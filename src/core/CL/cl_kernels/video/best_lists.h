/* The K best matches of each query, in lists that any work-group may add to at any time.
 *
 * A list is unsorted, and its entries only ever fall. So the highest that a work-item has seen is still the highest if
 * it has not changed, and one exchange replaces it without a lock.
 */
#ifndef CLSTAT_VIDEO_BEST_LISTS_H
#define CLSTAT_VIDEO_BEST_LISTS_H

#include "video/job.h"

#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

/* A match as one number that wins by being lower: its distance, its tie penalty, and its code with a small slot. */
typedef ulong entry_t;
#define NO_ENTRY ULONG_MAX
#define ENTRY_CODE_BITS (ENTRY_SLOT_BITS + 2 * PLACE_BITS)
#define ENTRY_TIE_BITS 36

INLINE entry_t entry_of(uint distance, uint penalty, uint code)
{
    return (entry_t)distance << ENTRY_TIE_BITS | (entry_t)penalty << ENTRY_CODE_BITS | code;
}

INLINE Match match_in(entry_t entry)
{
    return entry == NO_ENTRY ? match_of(NO_COST, NO_CODE)
                             : match_of(entry >> ENTRY_TIE_BITS, entry & (1 << ENTRY_CODE_BITS) - 1);
}

/* Both start with all bits set. */
typedef struct
{
    global entry_t *entries; // PatchJob.keep for each query
    global entry_t *bounds;  // for each query, at least its highest entry
} BestLists;

/* Reads an entry that others may be changing. */
INLINE entry_t read_entry(global entry_t *entry)
{
#ifdef INLINE_PTX
    return *(volatile global entry_t *)entry;
#else
    return atom_add(entry, 0);
#endif
}

// Loads that are in flight together.
#define READS 8

/* No entry may be offered twice. */
INLINE void offer_entry(BestLists lists, const PatchJob *job, uint query, entry_t offered)
{
    global entry_t *const list = lists.entries + (ulong)query * job->keep;
    for (bool is_settled = false; !is_settled;)
    {
        entry_t highest = 0;
        entry_t second = 0;
        int place = 0;
        NO_UNROLL for (int first = 0; first < job->keep; first += READS)
        {
            entry_t seen[READS];
            UNROLL for (int i = 0; i < READS; ++i)
            {
                seen[i] = first + i < job->keep ? read_entry(list + first + i) : 0;
            }
            UNROLL for (int i = 0; i < READS; ++i)
            {
                place = seen[i] > highest ? first + i : place;
                second = max(second, min(seen[i], highest));
                highest = max(highest, seen[i]);
            }
        }
        is_settled = offered >= highest;
        if (!is_settled && atom_cmpxchg(list + place, highest, offered) == highest)
        {
            atom_min(lists.bounds + query, max(second, offered));
            is_settled = true;
        }
    }
}

#endif
