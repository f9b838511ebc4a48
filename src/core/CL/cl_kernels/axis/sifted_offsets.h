/* The Source of axis/quick_clip.h for a line that goes through axis/sieve.h. */
#ifndef CLSTAT_AXIS_SIFTED_OFFSETS_H
#define CLSTAT_AXIS_SIFTED_OFFSETS_H

#include "axis/sieve.h"

#define TAILS_AT_ONCE 8

/* Offsets of value * scale - pivot, and what rounding has added to their sums. */
typedef struct
{
    Offsets total;
    real_t excess_sum;
    real_t excess_squares;
    real_t scale; // 0 before the first pass
    real_t pivot;
} Core;

typedef struct
{
    Line line;
    Guess guess;
    Tails tails;
    Sieve sieve;
    Core core;
} Source;

/* Kahan's summation, whose error does not grow with the number of terms. */
INLINE void add_compensated(real_t *sum, real_t *excess, real_t term)
{
    const real_t meant = term - *excess;
    const real_t before = *sum;
    *sum += meant;
    *excess = (*sum - before) - meant;
}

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

#include "axis/sifting.h"

INLINE Offsets offsets_of_kept(Source *source, const Clip *clip, real_t scale, real_t pivot, const LineJob *job,
                               const Seat *seat)
{
    if (scale != source->core.scale || pivot != source->core.pivot || !serves(&source->sieve, clip->kept))
    {
        source->core.scale = scale;
        source->core.pivot = pivot;
        source->sieve = sift_share(&source->core, source->guess, clip, source->tails, &source->line, job, seat);
    }
    Core offsets = source->core;
    NO_UNROLL for (uint first = 0; first < source->sieve.end; first += TAILS_AT_ONCE * source->tails.step)
    {
        Chunk chunk;
        load_tails(&chunk, TAILS_AT_ONCE, first, clip->kept, &source->sieve, source->tails);
        add_selected(&offsets, &chunk, TAILS_AT_ONCE);
    }
    return offsets.total;
}

#endif
