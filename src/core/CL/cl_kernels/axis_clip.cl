/* Sigma clipping of lines that fit a team's registers.
 *
 * -DNEED_MEDIAN    the median is wanted among the results
 * -DMARK_REJECTED  so is the mask of rejected values
 *
 * axis/clipping.h, axis/resident.h and the headers before them have the other options.
 */
#include "axis/clipping.h"
#include "axis/resident.h"

#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD)
#define CLIPS_BY_RANK
#elif defined(REAL_VALUES)
#define CLIPS_QUICKLY
#include "axis/quick_clip.h"
#endif

/* The local memory that a group's teams use in turn. */
typedef struct
{
    local Summary *summaries;
    local Census *censuses;
    local uint *counters;
} Shared;

INLINE void load_values(value_t *values, const Line *line, const LineJob *job, const Seat *seat)
{
    FOR_HELD_CHUNKS(start)
    {
        Chunk chunk;
        load_held_chunk(&chunk, start, line, job, seat);
        FOR_CHUNK(i)
        {
            values[start + i] = chunk.selected[i] ? chunk.values[i] : NO_VALUE;
        }
    }
}

/* Readies values for middle_within(). They may change places. */
INLINE void arrange_values(value_t *values)
{
#ifdef SOLO
    Keys keys;
    uint count = 0;
    FOR_HELD(i)
    {
        count += values[i] != NO_VALUE ? 1 : 0;
        keys.at[i] = values[i] != NO_VALUE ? key_of(values[i]) : HIGHEST_KEY;
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        values[i] = i < count ? value_of_key(keys.at[i]) : NO_VALUE;
    }
#endif
}

/* Sorted values are only picked from, so floats need not become keys and back in every iteration. */
#if defined(SOLO) && defined(REAL_VALUES)
INLINE sort_key_t held_key(value_t value)
{
    return as_real_bits(value);
}

INLINE KeyPair found_keys(KeyPair held)
{
    const KeyPair keys = {key_of(as_real(held.lower)), key_of(as_real(held.upper))};
    return keys;
}
#else
INLINE sort_key_t held_key(value_t value)
{
    return value != NO_VALUE ? key_of(value) : HIGHEST_KEY;
}

INLINE KeyPair found_keys(KeyPair held)
{
    return held;
}
#endif

// Every work-item calls the functions from here on.

/* Weights go by position, so with those the values must still be in their places. */
INLINE Moments moments_within(const value_t *values, Bounds bounds, const Line *line, Shared shared, const LineJob *job,
                              const Seat *seat)
{
    Summary summary = no_summary();
    FOR_HELD_CHUNKS(start)
    {
        Chunk chunk;
        FOR_CHUNK(i)
        {
            chunk.values[i] = values[start + i];
            chunk.selected[i] = is_within(values[start + i], bounds);
#ifdef WEIGHTED
            chunk.weights[i] = correction_at(line, job, position_in_chunk(job, seat->first, start + i)).weight;
#endif
        }
        add_chunk(&summary, &chunk, job, 0);
    }
    merge_team_summaries(&summary, shared.summaries, job, seat);
    return summary.moments;
}

/* The middle keys of the arranged values within the bounds, and how many values those are. */
INLINE KeyPair middle_within(const value_t *values, Bounds bounds, uint *count, Shared shared, const LineJob *job,
                             const Seat *seat)
{
    Keys keys;
    Census census = {0, 0};
    FOR_HELD(i)
    {
        census.count += values[i] <= bounds.upper ? 1 : 0;
        census.others += values[i] < bounds.lower ? 1 : 0;
        keys.at[i] = held_key(values[i]);
    }
    merge_team_censuses(&census, shared.censuses, job, seat);
    *count = census.count - min(census.others, census.count);

    Ranks ranks = middle_ranks(*count);
    ranks.lower += census.others;
    ranks.upper += census.others;
    return found_keys(keys_at(&keys, ranks, shared.counters, job, seat));
}

INLINE KeyPair middle_distances(const value_t *values, Bounds bounds, KeyPair middle, uint count, Shared shared,
                                const LineJob *job, const Seat *seat)
{
    Keys keys;
    FOR_HELD(i)
    {
        const sort_key_t distance = distance_key(values[i], value_of_key(middle.lower), value_of_key(middle.upper));
        keys.at[i] = is_within(values[i], bounds) ? distance : HIGHEST_KEY;
    }
    arrange_distances(&keys);
    return keys_at(&keys, middle_ranks(count), shared.counters, job, seat);
}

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
    const Seat seat = take_seat(&job);
    const Line line = LINE_OF(&seat);

    value_t values[CAPACITY];
    load_values(values, &line, &job, &seat);
    Clip clip = start_clipping();
    Description left = {0, NAN, NAN};
    bool is_described = false;
#ifdef CLIPS_QUICKLY
    local Offsets offsets[TEAM_MEMORY];
    is_described =
        clip_quickly(&clip, &left, values, offsets, &flag, &job, &seat) && job.parameters[APPLIES_LAST_BOUNDS] == 0;
#else
#ifdef CLIPS_BY_RANK
    arrange_values(values);
#endif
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
    }
#ifdef MARK_REJECTED
    mark_rejected(full_output, clip.kept, &line, &job, &seat);
#endif
}
