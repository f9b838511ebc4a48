/* Lets clipping read a long line once, however many iterations follow.
 *
 * Most values lie in a core that the bounds will never reach. A work-item sums those once, and lists the others, its
 * tails, for the iterations to look at. If the bounds do reach its core, or its list was too short, it reads its values
 * again. So the choice of a core bears only on speed and on the order of additions.
 */
#ifndef CLSTAT_AXIS_TAILS_H
#define CLSTAT_AXIS_TAILS_H

#include "axis/clipping.h"
#include "axis/lists.h"
#include "axis/offsets.h"

/* Where a line's values seem to lie. */
typedef struct
{
    real_t centre;
    Bounds core;
} Guess;

/* The sums of the samples' medians and of the logarithms of their ranges, and how many there are of each. */
typedef struct
{
    real_t middles;
    real_t num_middles;
    real_t logarithms;
    real_t num_logarithms;
} Samples;

INLINE void merge_samples(Samples *a, const Samples *b)
{
    a->middles += b->middles;
    a->num_middles += b->num_middles;
    a->logarithms += b->logarithms;
    a->num_logarithms += b->num_logarithms;
}

DEFINE_LANE_REDUCTION(reduce_samples, Samples, merge_samples)

/* Of nine values from the whole line. An outlier or two change nothing. */
INLINE Samples sample_values(const Line *line, const LineJob *job, const Item *item, uint first)
{
    // Whole cache lines apart, where the line is long enough.
    const uint ninth = item->length / 9;
    const uint step = ninth >= 256 ? ninth & -32 : ninth;
    real_t middles[3];
    real_t ranges[3];
    FOR_UNROLLED(i, 3)
    {
        Chunk chunk;
        load_spaced(&chunk, 3, line, job, first + i * step, 3 * step, item->length, 0);
        const real_t a = chunk.selected[0] ? chunk.values[0] : NAN;
        const real_t b = chunk.selected[1] ? chunk.values[1] : NAN;
        const real_t c = chunk.selected[2] ? chunk.values[2] : NAN;
        middles[i] = median_of_three(a, b, c);
        ranges[i] = fabs(a - b) + fabs(b - c) + fabs(c - a);
    }
    const real_t middle = median_of_three(middles[0], middles[1], middles[2]);
    const real_t range = median_of_three(ranges[0], ranges[1], ranges[2]);
    const bool has_range = range > 0 && range < INFINITY;
    // A float's bits are nearly its logarithm.
    const Samples samples = {isnan(middle) ? 0 : middle, isnan(middle) ? 0 : 1,
                             has_range ? REAL(as_real_bits(range)) : 0, has_range ? 1 : 0};
    return samples;
}

// More samples make for a wider core, and so for the shorter lists that long lines need.
#define LEAST_SAMPLES 32u
#define MOST_SAMPLES 256u
#define VALUES_PER_SAMPLE 128
// Of normal noise, the geometric mean of the ranges above.
#define DEVIATIONS_IN_RANGE REAL(3.05f)

/* Every work-item calls this. */
INLINE Guess guess_core(const Line *line, local Samples *shared, const LineJob *job, const Item *item)
{
    Samples all = {0, 0, 0, 0};
    const uint count = max(lanes_of(job), clamp(job->length / VALUES_PER_SAMPLE, LEAST_SAMPLES, MOST_SAMPLES));
    NO_UNROLL for (uint first = 0; first < count; first += lanes_of(job))
    {
        const Samples more = sample_values(line, job, item, first + item->lane);
        merge_samples(&all, &more);
    }
    reduce_samples(&all, shared, job, item);

    const real_t centre = all.middles * reciprocal(fmax(all.num_middles, REAL(1)));
    const real_t range = as_real((real_bits_t)(all.logarithms * reciprocal(fmax(all.num_logarithms, REAL(1)))));
    // Of the way to the bounds. The rest is over four times what the samples of normal noise may err by.
    const real_t share = REAL(0.86f) - REAL(0.9f) * rsqrt(fmax(all.num_logarithms, REAL(4)));
    const real_t spread = range * (share / DEVIATIONS_IN_RANGE);
    const Guess guess = {centre,
                         {centre - real_of(job->parameters.clip.lower_sigma) * spread,
                          centre + real_of(job->parameters.clip.upper_sigma) * spread}};
    return guess;
}

/* What a work-item made of its values when it last read them. */
typedef struct
{
    Bounds kept; // the others were dropped
    Bounds core;
    uint end; // of its list, in elements from its start
} Split;

/* Whether the core and the tails still tell all about the values within these bounds. */
INLINE bool serves(const Split *split, Bounds kept)
{
    return split->kept.lower <= kept.lower && split->kept.upper >= kept.upper && kept.lower <= split->core.lower &&
           kept.upper >= split->core.upper;
}

/* Until there are bounds, the split keeps the core that it has. Then the core leaves them some room to shrink. */
INLINE void start_split(Split *split, real_t guessed_centre, Bounds kept, bool is_first)
{
    const real_t centre = fmin(fmax(guessed_centre, kept.lower), kept.upper);
    const real_t lower = is_first ? split->core.lower : REAL(0.25f) * centre + REAL(0.75f) * kept.lower;
    const real_t upper = is_first ? split->core.upper : REAL(0.25f) * centre + REAL(0.75f) * kept.upper;
    split->kept.lower = kept.lower;
    split->kept.upper = kept.upper;
    split->core.lower = fmax(lower, kept.lower);
    split->core.upper = fmin(upper, kept.upper);
    split->end = 0;
}

/* Lists a chunk's tails while there is room, and leaves selected only the other values that are kept. */
INLINE void split_chunk(Chunk *chunk, Split *split, List tails)
{
    FOR_CHUNK(i)
    {
        const value_t value = chunk->values[i];
        const bool is_kept = chunk->selected[i] & (value >= split->kept.lower) & (value <= split->kept.upper);
        const bool is_tail = (value < split->core.lower) | (value > split->core.upper);
        const bool is_listed = is_kept & is_tail & (split->end < tails.room);
        list_if(is_listed, value, &split->end, tails);
        chunk->selected[i] = is_kept & !is_listed;
    }
}

/* As split_chunk(), at half the cost, before there are bounds. Values that are not finite may be listed, and if the
 * list fills up, the work must be done again.
 */
INLINE void split_whole_chunk(Chunk *chunk, Split *split, List tails)
{
    FOR_CHUNK(i)
    {
#ifdef SELECTS_ALL_FINITE
        const bool is_selected = true;
#else
        const bool is_selected = chunk->selected[i];
#endif
        const bool is_core = (chunk->values[i] >= split->core.lower) & (chunk->values[i] <= split->core.upper);
        list_if(is_selected & !is_core, chunk->values[i], &split->end, tails);
        chunk->selected[i] = is_selected & is_core;
    }
}

/* Fills the first few places of a chunk from the list, and selects those of them that lie within the bounds. */
INLINE void load_tails(Chunk *chunk, const uint count, uint first, Bounds kept, const Split *split, List tails)
{
    FOR_CHUNK(i)
    {
        const uint at = first + i * tails.step;
        chunk->values[i] = i < count && at < split->end ? value_of(number_of(tails.first[at])) : NO_VALUE;
        chunk->selected[i] = is_within(chunk->values[i], kept);
    }
}

#endif
