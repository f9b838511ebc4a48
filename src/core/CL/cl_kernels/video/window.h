/* The window of a tile of patch_search_lanes.cl in one frame. A place is a column and a row of it. */
#ifndef CLSTAT_VIDEO_WINDOW_H
#define CLSTAT_VIDEO_WINDOW_H

#include "video/distance.h"

typedef struct
{
    global const staged_t *words; // at the corner
    int2 corner;                  // of the first query's window, in the frame
    uint first_code;              // in a list of one frame, codes leave out the slot
    uint own_code;                // at which each query meets itself, which is no candidate
} Window;

INLINE uint code_at(const Window *window, int2 place)
{
    return window->first_code + (place.y << PLACE_BITS) + place.x;
}

/* Whether a place holds candidates. It may lie left or right of the window. */
INLINE bool is_searched(const Window *window, const PatchJob *job, int2 place)
{
    return (uint)place.x < (uint)job->window && code_at(window, place) != window->own_code;
}

/* Mesa would keep a pointer's base and its offset in registers, and add them again at every use. */
INLINE global const staged_t *word_after(global const staged_t *word, long count)
{
    return (global const staged_t *)((size_t)word + count * sizeof(staged_t));
}

/* Within 2 GiB, which the rows of a window must fit. Adding bytes saves Mesa a shift of every constant offset. */
INLINE global const staged_t *word_near(global const staged_t *word, int count)
{
    return (global const staged_t *)((global const uchar *)word + count * (int)sizeof(staged_t));
}

#endif
