/* The two halves of a pass that summarises lines: over the values, and then over the parts of lines that were split.
 *
 * The scratch memory holds the parts' summaries from the byte that parameter 5 names.
 */
#ifndef CLSTAT_AXIS_PASSES_H
#define CLSTAT_AXIS_PASSES_H

#include "axis/summary.h"

/* As load_chunk(); with -DCLIPPING, only values within the bounds are selected. */
INLINE void load_kept(Chunk *chunk, Bounds kept, const Line *line, const LineJob *job, uint first, uint end,
                      const int sure)
{
    load_chunk(chunk, line, job, first, end, sure);
#ifdef CLIPPING
    FOR_CHUNK(i)
    {
        chunk->selected[i] = chunk->selected[i] && is_within(chunk->values[i], kept);
    }
#endif
}

/* Of a work-item's own values. */
INLINE Summary summarise_share(Bounds kept, const Line *line, const LineJob *job, const Seat *seat)
{
    Summary summary = no_summary();
    Chunk chunk;
#ifdef ONE_CHUNK
    load_kept(&chunk, kept, line, job, 0, seat->end, 0);
    add_chunk(&summary, &chunk, job, 0);
#else
    uint first = seat->first;
    NO_UNROLL for (; has_whole_chunk(first, job, seat); first += CHUNK * team_size(job))
    {
        load_kept(&chunk, kept, line, job, first, seat->end, CHUNK);
        add_chunk(&summary, &chunk, job, first);
    }
    if (first < seat->end)
    {
        load_kept(&chunk, kept, line, job, first, seat->end, 0);
        add_chunk(&summary, &chunk, job, first);
    }
#endif
    return summary;
}

INLINE global Summary *summary_of_part(global uchar *scratch, const LineJob *job, uint slot, uint part)
{
    return (global Summary *)(scratch + job->parameters[5]) + (ulong)part * job->wave_lines + slot;
}

/* Every work-item calls this with the summary of its values. It is true in the one that then holds a whole line's. */
INLINE bool finish_part(Summary *summary, local Summary *shared, global uchar *scratch, const LineJob *job,
                        const Seat *seat)
{
    merge_team_summaries(summary, shared, job, seat);
    if (leads_team(seat) && job->parts > 1)
    {
        *summary_of_part(scratch, job, seat->slot, seat->part) = *summary;
    }
    return leads_team(seat) && job->parts == 1;
}

/* Likewise for a team that takes a line's parts, of which step_argument says how many there are. */
INLINE bool fold_parts(Summary *summary, local Summary *shared, global uchar *scratch, const LineJob *job,
                       const Seat *seat)
{
    *summary = no_summary();
    NO_UNROLL for (uint part = seat->member; part < job->step_argument; part += team_size(job))
    {
        const Summary other = *summary_of_part(scratch, job, seat->slot, part);
        merge_summaries(summary, &other);
    }
    merge_team_summaries(summary, shared, job, seat);
    return leads_team(seat);
}

#endif
