/* A work-item that takes VECTOR adjacent lines, as of a stack or of columns, and loads a position of all at once.
 *
 * So many Summaries would not fit its registers, so each line has a Tally. The tallies then pass through local
 * memory to a work-item for each line, so that neighbours write neighbouring results.
 */
#ifndef CLSTAT_AXIS_ACROSS_H
#define CLSTAT_AXIS_ACROSS_H

#include "axis/passes.h"
#include "axis/vectors.h"

#ifdef IS_FLOAT
#include "axis/real_tally.h"
#endif

/* Adds a vector of each of some positions. */
INLINE void tally_step(Tally *tallies, const Vector *vectors, const Line *line, const LineJob *job)
{
    FOR_UNROLLED(i, VECTOR)
    {
        number_t values[TALLY_STEP];
        uint counts[TALLY_STEP];
        FOR_UNROLLED(step, TALLY_STEP)
        {
            const number_t x = number_of(element_in(&vectors[step], i));
            const bool passes = passes_filter(x, line, job);
            counts[step] = passes ? mask_in(&vectors[step], i) : 0;
#if defined(HAVE_MASK) && ELEMENT_BITS > 8
            values[step] = counts[step] != 0 ? x : 0;
#else
            values[step] = passes ? x : 0;
#endif
        }
        add_to_tally(&tallies[i], values, counts);
    }
}

/* Without a filter all lines have one count, which spares registers, and for floats divisions. */
INLINE void share_count(Tally *tallies)
{
#ifndef HAVE_FILTER
    const Tally *const first = tallies;
    FOR_UNROLLED(i, VECTOR)
    {
        tallies[i].count = first->count;
    }
#endif
}

INLINE void tally_positions(Tally *tallies, const bool is_aligned, const Line *line, const LineJob *job,
                            const Item *item)
{
    // The bytes of several vectors that are not aligned would not fit the registers.
    const uint steps = is_aligned ? TALLY_STEP : 1;
    NO_UNROLL for (uint first = item->first; first < item->end; first += steps * lanes_of(job))
    {
        Vector vectors[TALLY_STEP];
        FOR_UNROLLED(step, TALLY_STEP)
        {
            const uint position = position_in_chunk(job, first, step);
            const bool exists = step == 0 || (step < steps && position < item->end);
            vectors[step].elements = 0;
            vectors[step].mask = 0;
            if (exists)
            {
                load_vector(&vectors[step], line->input + position_offset(job, &job->input, position),
                            line->mask + position_offset(job, &job->mask, position), is_aligned);
            }
            apply_mask(&vectors[step], exists, job);
        }
        share_count(tallies);
        tally_step(tallies, vectors, line, job);
    }
}

typedef char tallies_fit[VECTOR * sizeof(Tally) <= TALLY_BYTES_PER_ITEM ? 1 : -1];

/* Every work-item calls this. It leaves a tally for each lane of each of the group's lines. */
INLINE void tally_lines(local Tally *shared, const Line *line, const LineJob *job, const Item *item)
{
    Tally tallies[VECTOR];
    FOR_UNROLLED(i, VECTOR)
    {
        clear_tally(&tallies[i]);
    }
    if (has_aligned_vectors(line, job))
    {
        tally_positions(tallies, true, line, job, item);
    }
    else
    {
        tally_positions(tallies, false, line, job, item);
    }
    share_count(tallies);
    local Tally *mine = shared + item->lane * job->group_lines + item->line_in_group;
    FOR_UNROLLED(i, VECTOR)
    {
        mine[i] = tallies[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE Summary summary_of_tally(const Tally *tally, uint lane, const Line *line, const LineJob *job, const Item *item)
{
#ifdef IS_FLOAT
    if (!is_accurate(tally))
    {
        Item reader = *item;
        reader.first += lane;
        const Bounds unused = {0, 0};
        return summarise_values(unused, line, job, &reader);
    }
#endif
    Summary summary;
    summary.moments = moments_of_tally(tally);
    return summary;
}

/* Of all lanes of a line, given the first one's place. */
INLINE Summary merge_tallies(local const Tally *shared, const Line *line, const LineJob *job, const Item *item)
{
    Summary summary = no_summary();
    NO_UNROLL for (uint lane = 0; lane < lanes_of(job); ++lane)
    {
        const Tally tally = shared[lane * job->group_lines + item->line_in_group];
        const Summary next = summary_of_tally(&tally, lane, line, job, item);
        if (lane == 0)
        {
            summary = next;
        }
        else
        {
            merge_summaries(&summary, &next);
        }
    }
    return summary;
}

#endif
