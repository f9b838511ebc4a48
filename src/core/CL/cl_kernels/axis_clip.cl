/* Sigma clipping of whole lines in one launch. The values come from a Source, which either holds them in registers or
 * splits them into a core and tails.
 *
 * -DSPLITS         the latter; it clips by mean and deviation, gives no median and takes no corrections
 * -DNEED_MEDIAN    the median is wanted among the results
 * -DMARK_REJECTED  so is the mask of rejected values
 *
 * axis/clipping.h, axis/resident.h and the headers before them have the other options.
 */
#include "axis/clipping.h"

#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD)
#define CLIPS_BY_RANK
#endif

#if defined(REAL_VALUES) && !defined(MAD_SPREAD)
#define CLIPS_QUICKLY
#endif

// Arranging values in registers parts them from their weights.
#if defined(WEIGHTED) && defined(CLIPS_BY_RANK) && !defined(HELD_IN_LOCAL_MEMORY)
#define WEIGHS_AFTER_LOOP
#endif

// The last turn of clip_by_estimates() finds the results, unless it has no deviation or no weights. A second copy of
// the sums would be too much code for a mobile GPU that emulates doubles.
#if !defined(CLIPS_QUICKLY) && !defined(MAD_SPREAD) && !defined(WEIGHS_AFTER_LOOP)
#define DESCRIBES_IN_LOOP
#elif defined(HELD_IN_LOCAL_MEMORY) && !defined(MEDIAN_CENTRE)
#define DESCRIBES_IN_LOOP
#endif

#ifdef SPLITS
#include "axis/split_offsets.h"
#elif defined(CLIPS_QUICKLY)
#include "axis/held_offsets.h"
#else
#include "axis/held.h"
#endif

#ifdef CLIPS_QUICKLY
#include "axis/quick_clip.h"
#else
// A line that has ended repeats its last turn with the same outcome, which spares the registers that would keep it.
#ifdef EMULATES_DOUBLES
#define DESCRIBES_EVERY_TURN true
#else
#define DESCRIBES_EVERY_TURN false
#endif

/* Every work-item calls this. */
INLINE void clip_by_estimates(Clip *clip, Description *left, const Source *source, const Line *line, Shared shared,
                              const LineJob *job, const Item *item)
{
    bool is_active = true;
    bool is_final = false; // the values that are left are being described
    do
    {
        Moments moments = no_moments();
        KeyPair middle = {0, 0};
        KeyPair distances = {0, 0};
#if !defined(MEDIAN_CENTRE) || !defined(MAD_SPREAD)
        moments = moments_within(source, clip->kept, is_final, line, shared, job, item);
#endif
#ifdef CLIPS_BY_RANK
        middle = middle_within(source, clip->kept, &moments.count, shared, job, item);
#endif
#if defined(MAD_SPREAD) && defined(SORTED_IN_LOCAL_MEMORY)
        if (!has_ended(clip, moments.count, job))
#endif
#ifdef MAD_SPREAD
        {
            distances = middle_distances(source, clip->kept, middle, moments.count, shared, job, item);
        }
#endif
        const bool ends = !is_active || is_final || has_ended(clip, moments.count, job);
#ifdef DESCRIBES_IN_LOOP
        const Estimate estimate = estimate_of(&moments, middle, distances, ends ? job->parameters.ddof : 0);
        if (!ends)
        {
            reject_outliers(clip, estimate, moments.count, job);
            if (DESCRIBES_EVERY_TURN)
            {
                const Description unknown = {0, 0, 0};
                *left = unknown;
            }
        }
        else if (is_active || DESCRIBES_EVERY_TURN)
        {
#ifdef MAD_SPREAD
            *left = describe(&moments, job);
#else
            *left = describe_with(&moments, estimate.spread, job);
#endif
            is_active = !is_final && needs_final_pass(job);
            is_final = true;
            apply_final_rule(clip, job);
        }
#else
        if (!ends)
        {
            reject_outliers(clip, estimate_of(&moments, middle, distances, 0), moments.count, job);
        }
        is_active = !ends && clip->iterations != job->parameters.clip.max_iterations;
#endif
    } while (any_in_group(is_active, shared.flag));
}
#endif

kernel void clip_lines(LINE_ARGUMENTS)
{
    DECLARE_SHARED(shared);
    const Item item = this_item(&job, segments);
    const Line line = LINE_OF(&item);

    Source source;
    open_source(&source, &line, scratch, shared, &job, &item);
    Clip clip = start_clipping();
    Description left = {0, NO_RESULT, NO_RESULT};
    bool is_described = false;
#ifdef CLIPS_BY_RANK
    arrange_values(&source);
#endif
#ifdef CLIPS_QUICKLY
#ifdef MEDIAN_CENTRE
    const real_t pivot = NAN;
#else
    const real_t pivot = first_pivot(&source, shared, &job, &item);
#endif
    is_described = clip_quickly(&clip, &left, &source, pivot, &line, shared, &job, &item) & !needs_final_pass(&job);
#else
    clip_by_estimates(&clip, &left, &source, &line, shared, &job, &item);
#endif
    apply_final_rule(&clip, &job);

#ifndef DESCRIBES_IN_LOOP
#if defined(WEIGHS_AFTER_LOOP) && defined(SINGLE_LANE)
#define LOADS_AGAIN
    open_source(&source, &line, scratch, shared, &job, &item);
#endif
    if (any_in_group(!is_described, shared.flag))
    {
        const Moments moments = moments_within(&source, clip.kept, !is_described, &line, shared, &job, &item);
        // A line's results must not depend on its neighbours'.
        if (!is_described)
        {
            left = describe(&moments, &job);
        }
        // Without this, PoCL takes the first work-item's branches above for the whole group.
        lane_barrier();
    }
#endif

    KeyPair middle = {0, 0};
#ifdef NEED_MEDIAN
#if !defined(CLIPS_BY_RANK) || defined(LOADS_AGAIN)
    arrange_values(&source);
#endif
    middle = middle_within(&source, clip.kept, &left.count, shared, &job, &item);
#endif
    const Item writer = item_again(&item, &job, segments);
    if (is_first_lane(&writer))
    {
        GET_OUTPUTS(outputs);
        store_clipping(&outputs, &clip, left, middle, &job, &writer);
        store_kept(kept_ranges, clip.kept, &writer);
    }
#ifdef MARK_REJECTED
    mark_rejected(full_output, clip.kept, &line, &job, &item);
#endif
}
