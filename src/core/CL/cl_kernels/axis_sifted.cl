/* Sigma clipping by mean and deviation in one launch, of lines that a team streams through axis/sieve.h.
 *
 * The options are those of axis_clip.cl, but it gives no median and takes no corrections.
 */
#include "axis/passes.h"
#include "axis/sifted_offsets.h"
// After its Source.
#include "axis/quick_clip.h"

kernel void sifted_clip(LINE_ARGUMENTS)
{
    local Summary summaries[TEAM_MEMORY];
    local Picks picks[TEAM_MEMORY];
    local Offsets offsets[TEAM_MEMORY];
    local uint flag;
    const Seat seat = take_seat(&job, segments);
    const Line line = LINE_OF(&seat);

    Source source;
    source.line = line;
    source.guess = guess_core(&line, picks, &job, &seat);
    source.tails = tails_of(scratch, &job);
    source.core.scale = 0;
    Clip clip = start_clipping();
    Description left;
    const bool is_described = clip_quickly(&clip, &left, &source, source.guess.centre, offsets, &flag, &job, &seat) &&
                              job.parameters[APPLIES_LAST_BOUNDS] == 0;
    apply_final_rule(&clip, &job);

    if (any_in_group(!is_described, &flag))
    {
        Seat reader = seat;
        reader.end = is_described ? 0 : seat.end;
        Summary summary = summarise_share(clip.kept, &line, &job, &reader);
        merge_team_summaries(&summary, summaries, &job, &seat);
        if (!is_described)
        {
            left = describe(&summary.moments, &job);
        }
        // Without this, PoCL takes the first work-item's branches above for the whole group.
        team_barrier();
    }

    if (leads_team(&seat))
    {
        GET_OUTPUTS(outputs);
        const KeyPair no_middle = {0, 0};
        store_clipping(&outputs, &clip, left, no_middle, &job, &seat);
        store_kept(kept_ranges, clip.kept, &seat);
    }
#ifdef MARK_REJECTED
    mark_rejected(full_output, clip.kept, &line, &job, &seat);
#endif
}
