/* Splits a work-item's values into a core and tails. The includer has defined Core, clear_core() and add_to_core(). */
#ifndef CLSTAT_AXIS_SPLIT_H
#define CLSTAT_AXIS_SPLIT_H

#include "axis/tails.h"

/* is_first says that there are no bounds yet. The split must then have a core, such as the guessed one. */
INLINE void split_values(Core *core, Split *split, real_t centre, Bounds kept, bool is_first, List tails,
                         const Line *line, const LineJob *job, const Item *item)
{
    start_split(split, centre, kept, is_first);
    clear_core(core);
    uint first = item->first;
    NO_UNROLL for (; is_first && has_whole_chunk(first, job, item); first += CHUNK * lanes_of(job))
    {
        Chunk chunk;
        load_chunk(&chunk, line, job, first, item->end, CHUNK);
        split_whole_chunk(&chunk, split, tails);
        add_to_core(core, &chunk, job, first);
    }
    if (split->end == tails.room)
    {
        clear_core(core);
        split->end = 0;
        first = item->first;
    }
    NO_UNROLL for (; first < item->end; first += CHUNK * lanes_of(job))
    {
        Chunk chunk;
        load_chunk(&chunk, line, job, first, item->end, 0);
        split_chunk(&chunk, split, tails);
        add_to_core(core, &chunk, job, first);
    }
    // A full list has left tails in the core.
    if (split->end == tails.room)
    {
        split->core.lower = kept.lower;
        split->core.upper = kept.upper;
    }
}

#endif
