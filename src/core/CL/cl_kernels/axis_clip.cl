/* Sigma clipping of lines that fit a team's registers.
 *
 * -DNEED_MEDIAN    the median is wanted among the results
 * -DMARK_REJECTED  so is the mask of rejected values
 *
 * axis/clipping.h, axis/resident.h and the headers before them have the other options.
 */
#include "axis/held.h"

#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD)
#define CLIPS_BY_RANK
#endif

#if defined(REAL_VALUES) && !defined(MAD_SPREAD)
#define CLIPS_QUICKLY
#include "axis/held_offsets.h"
#include "axis/quick_clip.h"
#endif

/* Every work-item calls this. */
INLINE void clip_by_estimates(Clip *clip, const value_t *values, const Line *line, Shared shared, local uint *flag,
                              const LineJob *job, const Seat *seat)
{
    bool is_active = true;
    do
    {
        Moments moments = no_moments();
        KeyPair middle = {0, 0};
        KeyPair distances = {0, 0};
#if !defined(MEDIAN_CENTRE) || !defined(MAD_SPREAD)
        moments = moments_within(values, clip->kept, line, shared, job, seat);
#endif
#ifdef CLIPS_BY_RANK
        middle = middle_within(values, clip->kept, &moments.count, shared, job, seat);
#endif
#ifdef MAD_SPREAD
        distances = middle_distances(values, clip->kept, middle, moments.count, shared, job, seat);
#endif
        is_active = is_active && !has_ended(clip, moments.count, job);
        if (is_active)
        {
            reject_outliers(clip, estimate_of(&moments, middle, distances), moments.count, job);
        }
        is_active = is_active && clip->iterations != (uint)job->parameters[MAX_ITERATIONS];
    } while (any_in_group(is_active, flag));
}

kernel void resident_clip(LINE_ARGUMENTS)
{
    local Summary summaries[TEAM_MEMORY];
    local Census censuses[TEAM_MEMORY];
    local uint counters[RESIDENT_COUNTERS];
    local uint flag;
    const Shared shared = {summaries, censuses, counters};
    const Seat seat = take_seat(&job, segments);
    const Line line = LINE_OF(&seat);

    value_t values[CAPACITY];
    load_values(values, &line, &job, &seat);
    Clip clip = start_clipping();
    Description left = {0, NO_RESULT, NO_RESULT};
    bool is_described = false;
#ifdef CLIPS_BY_RANK
    arrange_values(values);
#endif
#ifdef CLIPS_QUICKLY
    local Offsets offsets[TEAM_MEMORY];
    Source source = {values, shared};
#ifdef MEDIAN_CENTRE
    const real_t pivot = NAN;
#else
    const real_t pivot = first_pivot(values, offsets, &job, &seat);
#endif
    is_described = clip_quickly(&clip, &left, &source, pivot, offsets, &flag, &job, &seat) &&
                   job.parameters[APPLIES_LAST_BOUNDS] == 0;
#else
    clip_by_estimates(&clip, values, &line, shared, &flag, &job, &seat);
#endif
    apply_final_rule(&clip, &job);

#ifdef WEIGHTED
    is_described = false;
#if defined(CLIPS_BY_RANK) && defined(SOLO)
#define LOADS_AGAIN
    load_values(values, &line, &job, &seat);
#endif
#endif
    if (any_in_group(!is_described, &flag))
    {
        const Moments moments = moments_within(values, clip.kept, &line, shared, &job, &seat);
        // A line's results must not depend on its neighbours'.
        if (!is_described)
        {
            left = describe(&moments, &job);
        }
        // Without this, PoCL takes the first work-item's branches above for the whole group.
        team_barrier();
    }

    KeyPair middle = {0, 0};
#ifdef NEED_MEDIAN
#if !defined(CLIPS_BY_RANK) || defined(LOADS_AGAIN)
    arrange_values(values);
#endif
    middle = middle_within(values, clip.kept, &left.count, shared, &job, &seat);
#endif
    if (leads_team(&seat))
    {
        GET_OUTPUTS(outputs);
        store_clipping(&outputs, &clip, left, middle, &job, &seat);
        store_kept(kept_ranges, clip.kept, &seat);
    }
#ifdef MARK_REJECTED
    mark_rejected(full_output, clip.kept, &line, &job, &seat);
#endif
}
