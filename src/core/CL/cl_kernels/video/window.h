/* The window of a tile of patch_search_lanes.cl in one frame. A place is a column and a row of it. */
#ifndef CLSTAT_VIDEO_WINDOW_H
#define CLSTAT_VIDEO_WINDOW_H

#include "video/distance.h"

typedef struct
{
    global const staged_t *words; // at the corner
    int2 corner;                  // of the first query's window, in the frame
    uint slot;                    // in its codes; the lists of single frames leave it at 0
    uint own_place;               // as place_code() has it, where each query meets itself, which is no candidate
} Window;

INLINE uint place_code(int2 place)
{
    return (place.y << PLACE_BITS) + place.x;
}

INLINE uint code_at(const Window *window, int2 place)
{
    return code_of(window->slot, 0, 0) + place_code(place);
}

/* Whether a place holds candidates. It may lie left or right of the window. */
INLINE bool is_searched(const Window *window, const PatchJob *job, int2 place)
{
    return (uint)place.x < (uint)job->window && place_code(place) != window->own_place;
}

/* Mesa would keep a pointer's base and its offset in registers, and add them again at every use. Other compilers need
 * to see where a pointer comes from. */
#ifdef MESA_COMPILER
#define ADVANCED(type, pointer, count) ((type *)((size_t)(pointer) + (count) * sizeof(type)))
#else
#define ADVANCED(type, pointer, count) ((pointer) + (count))
#endif

/* Within 2 GiB, which the rows of a window must fit. Adding bytes saves Mesa a shift of every constant offset. */
INLINE global const staged_t *word_near(global const staged_t *word, int count)
{
    return (global const staged_t *)((global const uchar *)word + count * (int)sizeof(staged_t));
}

#endif
