/* The two halves of a pass that summarises lines: over the values, and then over the parts of lines that were cut. */
#ifndef CLSTAT_AXIS_PASSES_H
#define CLSTAT_AXIS_PASSES_H

#include "axis/summary.h"

#if RUN > 1
#include "axis/vectors.h"
#endif

/* As load_chunk(); with -DCLIPPING, only values within the bounds are selected. */
INLINE void load_kept(Chunk *chunk, Bounds kept, const Line *line, const LineJob *job, uint first, uint end,
                      const int in_bounds)
{
    load_chunk(chunk, line, job, first, end, in_bounds);
#ifdef CLIPPING
    FOR_CHUNK(i)
    {
        chunk->selected[i] = chunk->selected[i] && is_within(chunk->values[i], kept);
    }
#endif
}

#if defined(EMULATES_DOUBLES) && CHUNK == 1
// Merging costs many emulated operations, so it is done once for this many values.
#define QUEUED_VALUES 8

/* Takes the value at the front, and puts another at the back. A variable index would put the queue in memory. */
INLINE value_t shift_queue(value_t *queue, value_t value)
{
    const value_t front = queue[0];
    FOR_UNROLLED(i, QUEUED_VALUES - 1)
    {
        queue[i] = queue[i + 1];
    }
    queue[QUEUED_VALUES - 1] = value;
    return front;
}

/* Of a work-item's own values. */
INLINE Summary summarise_values(Bounds kept, const Line *line, const LineJob *job, const Item *item)
{
    Summary summary = no_summary();
    NO_UNROLL for (uint first = item->first; first < item->end; first += QUEUED_VALUES * lanes_of(job))
    {
        Moments moments = no_moments();
        value_t queue[QUEUED_VALUES] = {0};
        uint selected = 0; // a bit for each
        FOR_ROLLED(i, QUEUED_VALUES)
        {
            Chunk chunk;
            load_kept(&chunk, kept, line, job, position_in_chunk(job, first, i), item->end, 0);
            count_value(&moments, chunk.values[0], chunk.selected[0]);
#ifdef WEIGHTED
            weigh_value(&moments, chunk.values[0], chunk.weights[0], chunk.selected[0]);
#endif
            shift_queue(queue, chunk.values[0]);
            selected |= (chunk.selected[0] ? 1u : 0) << i;
        }
        OffsetSums sums = {0, (ulong2)0};
        FOR_ROLLED(i, QUEUED_VALUES)
        {
            add_value(&sums, moments.pivot, shift_queue(queue, 0), (selected >> i & 1) != 0);
        }
        set_sums(&moments, &sums);
        merge_moments(&summary.moments, moments);
    }
    return summary;
}
#else
/* Of a work-item's own values. */
INLINE Summary summarise_values(Bounds kept, const Line *line, const LineJob *job, const Item *item)
{
    Summary summary = no_summary();
    Chunk chunk;
#ifdef ONE_CHUNK
    load_kept(&chunk, kept, line, job, 0, item->end, 0);
    add_chunk(&summary, &chunk, job, 0);
#else
    uint first = item->first;
    const uint step = CHUNK * lanes_of(job);
#if RUN > 1
    const uint aligned_end = has_aligned_vectors(line, job) ? item->end : 0;
    NO_UNROLL for (; position_in_chunk(job, first, CHUNK - 1) < aligned_end; first += step)
    {
        load_runs(&chunk, line, job, first);
        add_chunk(&summary, &chunk, job, first);
    }
    NO_UNROLL for (; first < item->end; first += step)
#else
    NO_UNROLL for (; has_whole_chunk(first, job, item); first += step)
    {
        load_kept(&chunk, kept, line, job, first, item->end, CHUNK);
        add_chunk(&summary, &chunk, job, first);
    }
    if (first < item->end)
#endif
    {
        load_kept(&chunk, kept, line, job, first, item->end, 0);
        add_chunk(&summary, &chunk, job, first);
    }
#endif
    return summary;
}
#endif

INLINE global Summary *summary_of_part(global uchar *scratch, const LineJob *job, uint slot, uint part)
{
    return (global Summary *)(scratch + job->scratch.partials) + (ulong)part * job->batch_lines + slot;
}

/* Whether a work-item holds a whole line's summary. That of a part is left for fold_parts(). */
INLINE bool holds_whole_line(const Summary *summary, global uchar *scratch, const LineJob *job, const Item *item)
{
    if (is_first_lane(item) && job->parts > 1)
    {
        *summary_of_part(scratch, job, item->slot, item->part) = *summary;
    }
    return is_first_lane(item) && job->parts == 1;
}

/* Every work-item calls this with the summary of its values. It is true in the one that then holds a whole line's. */
INLINE bool finish_part(Summary *summary, local Summary *shared, global uchar *scratch, const LineJob *job,
                        const Item *item)
{
    reduce_summaries(summary, shared, job, item);
    return holds_whole_line(summary, scratch, job, item);
}

/* Likewise for lanes that take a line's parts, of which step_argument says how many there are. */
INLINE bool fold_parts(Summary *summary, local Summary *shared, global uchar *scratch, const LineJob *job,
                       const Item *item)
{
    *summary = no_summary();
    NO_UNROLL for (uint part = item->lane; part < job->step_argument; part += lanes_of(job))
    {
        const Summary other = *summary_of_part(scratch, job, item->slot, part);
        merge_summaries(summary, &other);
    }
    reduce_summaries(summary, shared, job, item);
    return is_first_lane(item);
}

#endif
