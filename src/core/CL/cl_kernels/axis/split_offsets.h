/* The Source of axis_clip.cl for a line that axis/tails.h splits into a core and tails. */
#ifndef CLSTAT_AXIS_SPLIT_OFFSETS_H
#define CLSTAT_AXIS_SPLIT_OFFSETS_H

#include "axis/passes.h"
#include "axis/tails.h"

#define TAILS_AT_ONCE (CHUNK < 8 ? CHUNK : 8)

/* Offsets of value * scale - pivot, and what rounding has added to their sums. */
typedef struct
{
    Offsets total;
    real_t excess_sum;
    real_t excess_squares;
    real_t scale; // 0 before the first pass
    real_t pivot;
} Core;

/* The local memory that a group's lines use in turn. */
typedef struct
{
    local Summary *summaries;
    local Samples *samples;
    local Offsets *offsets;
    local uint *flag;
} Shared;

#define DECLARE_SHARED(shared)                                                                                         \
    local Summary summaries[REDUCTION_SLOTS];                                                                          \
    local Samples samples[REDUCTION_SLOTS];                                                                            \
    local Offsets offsets[REDUCTION_SLOTS];                                                                            \
    local uint flag;                                                                                                   \
    const Shared shared = {summaries, samples, offsets, &flag}

typedef struct
{
    real_t centre; // as it was guessed
    List tails;
    Split split;
    Core core;
} Source;

/* Of the first few places of a chunk. */
INLINE void add_selected(Core *offsets, const Chunk *chunk, const uint count)
{
    Offsets part = {0, 0, 0};
    FOR_CHUNK(i)
    {
        if (i < count)
        {
            add_offset_if(&part, fma(chunk->values[i], offsets->scale, -offsets->pivot), chunk->selected[i]);
        }
    }
    offsets->total.count += part.count;
    add_compensated(&offsets->total.sum, &offsets->excess_sum, part.sum);
    add_compensated(&offsets->total.squares, &offsets->excess_squares, part.squares);
}

INLINE void clear_core(Core *core)
{
    const Core none = {{0, 0, 0}, 0, 0, core->scale, core->pivot};
    *core = none;
}

INLINE void add_to_core(Core *core, const Chunk *chunk, const LineJob *job, uint first)
{
    add_selected(core, chunk, CHUNK);
}

#include "axis/split.h"

INLINE Offsets offsets_of_kept(Source *source, const Clip *clip, real_t scale, real_t pivot, const Line *line,
                               const LineJob *job, const Item *item)
{
    if (scale != source->core.scale || pivot != source->core.pivot || !serves(&source->split, clip->kept))
    {
        source->core.scale = scale;
        source->core.pivot = pivot;
        split_values(&source->core, &source->split, source->centre, clip->kept, clip->iterations == 0, source->tails,
                     line, job, item);
    }
    Core offsets = source->core;
    NO_UNROLL for (uint first = 0; first < source->split.end; first += TAILS_AT_ONCE * source->tails.step)
    {
        Chunk chunk;
        load_tails(&chunk, TAILS_AT_ONCE, first, clip->kept, &source->split, source->tails);
        add_selected(&offsets, &chunk, TAILS_AT_ONCE);
    }
    return offsets.total;
}

// Every work-item calls the functions from here on.

INLINE void open_source(Source *source, const Line *line, global uchar *scratch, Shared shared, const LineJob *job,
                        const Item *item)
{
    const Guess guess = guess_core(line, shared.samples, job, item);
    source->centre = guess.centre;
    source->split.core = guess.core;
    source->tails = list_of(scratch, job);
    source->core.scale = 0;
}

INLINE real_t first_pivot(const Source *source, Shared shared, const LineJob *job, const Item *item)
{
    return source->centre;
}

/* Reads the line again, if the moments are to be a result. */
INLINE Moments moments_within(const Source *source, Bounds bounds, bool is_result, const Line *line, Shared shared,
                              const LineJob *job, const Item *item)
{
    Item reader = *item;
    reader.end = is_result ? item->end : 0;
    Summary summary = summarise_values(bounds, line, job, &reader);
    reduce_summaries(&summary, shared.summaries, job, item);
    return summary.moments;
}

#endif
