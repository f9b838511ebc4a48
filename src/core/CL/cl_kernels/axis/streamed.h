/* The state of a line that is too long for its lanes' registers. Each pass over such lines is a launch, so the host
 * orders the work, and the states wait in the scratch memory.
 *
 * -DCLIPPING  with the options of axis_clip.cl; otherwise those of axis_quantiles.cl apply
 * -DSPLITS    the passes that summarise go through axis/tails.h
 */
#ifndef CLSTAT_AXIS_STREAMED_H
#define CLSTAT_AXIS_STREAMED_H

#include "axis/passes.h"
#include "axis/radix.h"

#ifdef CLIPPING
#include "axis/clipping.h"
#endif

#ifdef SPLITS
#include "axis/tails.h"
#endif

typedef struct
{
    Summary summary;
#ifdef CLIPPING
    Clip clip;
#endif
#ifdef SPLITS
    Guess guess;
#endif
    Search search;
    KeyPair middle;
    uint is_active;
    uint seeks_distances;
} State;

typedef char state_fits[sizeof(State) <= SUMMARY_BYTES + LINE_STATE_BYTES_BESIDE_SUMMARY ? 1 : -1];

INLINE global State *state_of(global uchar *scratch, const Item *item)
{
    return (global State *)(scratch + LINE_HEADER_BYTES) + item->slot;
}

/* It has no positions if its line is at rest. */
INLINE Item this_active_item(global uchar *scratch, const LineJob *job, global const LineSegment *segments)
{
    Item item = this_item(job, segments);
    item.end = state_of(scratch, &item)->is_active != 0 ? item.end : 0;
    return item;
}

/* Mesa's compiler would load the whole struct byte by byte. */
INLINE Bounds load_bounds(global const Bounds *stored)
{
    const Bounds bounds = {stored->lower, stored->upper};
    return bounds;
}

INLINE Bounds kept_of(global const State *state)
{
#ifdef CLIPPING
    return load_bounds(&state->clip.kept);
#else
    const Bounds unused = {0, 0};
    return unused;
#endif
}

INLINE void start_state(global State *state)
{
    const KeyPair none = {0, 0};
    state->search = start_search(middle_ranks(0));
    state->middle = none;
    state->is_active = 1;
    state->seeks_distances = 0;
}

/* Starts the search for the middle values, or for the middle distances from those that were found last. */
INLINE void seek_middle(global State *state, bool of_distances)
{
    state->middle = state->search.keys;
    state->seeks_distances = of_distances ? 1 : 0;
    state->search = start_search(middle_ranks(state->summary.moments.count));
}

/* The middle values, wherever the latest search has left them. */
INLINE KeyPair middle_of(global const State *state)
{
    const KeyPair middle = state->middle;
    const KeyPair found = state->search.keys;
    const KeyPair either = {state->seeks_distances != 0 ? middle.lower : found.lower,
                            state->seeks_distances != 0 ? middle.upper : found.upper};
    return either;
}

#endif
