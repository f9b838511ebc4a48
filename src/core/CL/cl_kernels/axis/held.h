/* The values of a resident line that is being clipped, and what those within some bounds amount to. */
#ifndef CLSTAT_AXIS_HELD_H
#define CLSTAT_AXIS_HELD_H

#include "axis/clipping.h"
#include "axis/resident.h"

/* The local memory that a group's teams use in turn. */
typedef struct
{
    local Summary *summaries;
    local Census *censuses;
    local uint *counters;
} Shared;

// How many of the first values can be missing only by not being finite.
#ifdef SELECTS_ALL_FINITE
#define LIKELY_VALUES SURE
#else
#define LIKELY_VALUES 0
#endif

// Such a value lies within no bounds as it is, but would upset the ranks.
#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD) || defined(NEED_MEDIAN)
#define HELD_AS_THEY_ARE 0
#else
#define HELD_AS_THEY_ARE LIKELY_VALUES
#endif

INLINE void load_values(value_t *values, const Line *line, const LineJob *job, const Seat *seat)
{
    FOR_HELD_CHUNKS(start)
    {
        Chunk chunk;
        load_held_chunk(&chunk, start, line, job, seat);
        FOR_CHUNK(i)
        {
            values[start + i] = (int)(start + i) < HELD_AS_THEY_ARE || chunk.selected[i] ? chunk.values[i] : NO_VALUE;
        }
    }
}

/* Readies values for middle_within(). They may change places. */
INLINE void arrange_values(value_t *values)
{
#if defined(SOLO) && defined(REAL_VALUES)
    // NO_VALUE sorts last as it is.
    Keys keys;
    FOR_HELD(i)
    {
        keys.at[i] = key_of(values[i]);
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        values[i] = value_of_key(keys.at[i]);
    }
#elif defined(SOLO)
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
            chunk.weights[i] = weight_at(line, job, position_in_chunk(job, seat->first, start + i));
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

#endif
