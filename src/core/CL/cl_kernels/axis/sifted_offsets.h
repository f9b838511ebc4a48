/* The Source of axis/quick_clip.h for a line that goes through axis/sieve.h. */
#ifndef CLSTAT_AXIS_SIFTED_OFFSETS_H
#define CLSTAT_AXIS_SIFTED_OFFSETS_H

#include "axis/sieve.h"

#define TAILS_AT_ONCE 8

/* Offsets, and what rounding has added to their sums. */
typedef struct
{
    Offsets total;
    real_t excess_sum;
    real_t excess_squares;
} LongOffsets;

typedef struct
{
    Line line;
    Guess guess;
    Tails tails;
    Sieve sieve;
    LongOffsets core;
    real_t scale; // of the core's offsets; 0 before the first pass
    real_t pivot;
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
INLINE void add_selected(LongOffsets *offsets, const Chunk *chunk, const uint count, real_t scale, real_t pivot)
{
    Offsets part = {0, 0, 0};
    FOR_CHUNK(i)
    {
        if (i < count)
        {
            add_offset_if(&part, fma(chunk->values[i], scale, -pivot), chunk->selected[i]);
        }
    }
    offsets->total.count += part.count;
    add_compensated(&offsets->total.sum, &offsets->excess_sum, part.sum);
    add_compensated(&offsets->total.squares, &offsets->excess_squares, part.squares);
}

INLINE void read_values(Source *source, const Clip *clip, const LineJob *job, const Seat *seat)
{
    const LongOffsets none = {{0, 0, 0}, 0, 0};
    source->core = none;
    source->sieve = start_sieve(source->guess, clip);
    uint first = seat->first;
    NO_UNROLL for (; clip->iterations == 0 && has_whole_chunk(first, job, seat); first += CHUNK * team_size(job))
    {
        Chunk chunk;
        load_chunk(&chunk, &source->line, job, first, seat->end, CHUNK);
        sift_whole(&chunk, &source->sieve, source->tails);
        add_selected(&source->core, &chunk, CHUNK, source->scale, source->pivot);
    }
    if (source->sieve.end == source->tails.room)
    {
        source->core = none;
        source->sieve.end = 0;
        first = seat->first;
    }
    NO_UNROLL for (; first < seat->end; first += CHUNK * team_size(job))
    {
        Chunk chunk;
        load_chunk(&chunk, &source->line, job, first, seat->end, 0);
        sift(&chunk, &source->sieve, source->tails);
        add_selected(&source->core, &chunk, CHUNK, source->scale, source->pivot);
    }
    finish_sieve(&source->sieve, source->tails);
}

INLINE Offsets offsets_of_kept(Source *source, const Clip *clip, real_t scale, real_t pivot, const LineJob *job,
                               const Seat *seat)
{
    if (scale != source->scale || pivot != source->pivot || !serves(&source->sieve, clip->kept))
    {
        source->scale = scale;
        source->pivot = pivot;
        read_values(source, clip, job, seat);
    }
    LongOffsets offsets = source->core;
    NO_UNROLL for (uint first = 0; first < source->sieve.end; first += TAILS_AT_ONCE * source->tails.step)
    {
        Chunk chunk;
        load_tails(&chunk, TAILS_AT_ONCE, first, clip->kept, &source->sieve, source->tails);
        add_selected(&offsets, &chunk, TAILS_AT_ONCE, scale, pivot);
    }
    return offsets.total;
}

#endif
