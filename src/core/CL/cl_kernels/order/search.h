/* The state of a search for values of given ranks, which finds a few more of their leading bits in each pass.
 *
 * A key is an unsigned number that sorts as the values do. Each target, one rank, has a range of keys that holds it. A
 * pass cuts each range into 2^bits bins, rank_count counts the keys in them, and rank_choose narrows each range to a
 * bin. A slot is one range's bins. Slots are in ascending order, and targets that share a range use the last of their
 * slots.
 */
#ifndef CLSTAT_ORDER_SEARCH_H
#define CLSTAT_ORDER_SEARCH_H

#include "order/ranked.h"

#define MAX_TARGETS 128

// A lane's bins are followed by two more counters, which are not 0 if it had a NaN, and a counted key that was not the
// first of its bin. Without such a key the search is over: whole numbers stored as floats end it early.
#define SAW_NAN 0
#define SAW_LOWER_BITS 1
#define FLAG_COUNTERS 2

/* Mirrors CLRankKernel::KernelPass. Places are in words of the scratch buffer, which starts with the records. */
typedef struct
{
    ulong key_offset; // a key minus its order
    ulong quantiles_at;
    ulong searches_at;
    ulong counters_at;
    uint record_words;
    uint first_pair; // of those in the record, the first that the targets are for
    uint targets;
    uint is_first;
    uint shift; // a bin is 2^shift keys
    uint bits;
    uint copies;
    uint only_active; // skip the lanes whose window is not active
} Pass;

/* One lane's search. */
typedef struct
{
    global ulong *is_over;
    global ulong *slot_keys; // where each slot's range starts
    global ulong *slots;     // of each target
    global ulong *ranks;     // of each target, within its range
    global ulong *counters;
} Search;

INLINE uint slots_in(const Pass *pass)
{
    return pass->is_first ? 1 : pass->targets;
}

INLINE uint counters_per_lane(const Pass *pass)
{
    return (slots_in(pass) << pass->bits) + FLAG_COUNTERS;
}

/* Lanes are numbered through the wave. */
INLINE Search search_of(global ulong *scratch, const Pass *pass, uint lane)
{
    global ulong *state = scratch + pass->searches_at + (ulong)lane * (1 + 3 * pass->targets);
    const Search search = {state, state + 1, state + 1 + pass->targets, state + 1 + 2 * pass->targets,
                           scratch + pass->counters_at + (ulong)lane * counters_per_lane(pass)};
    return search;
}

#endif
