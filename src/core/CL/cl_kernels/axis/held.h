/* The Source of axis_clip.cl for a line that is held in registers. */
#ifndef CLSTAT_AXIS_HELD_H
#define CLSTAT_AXIS_HELD_H

#include "axis/clipping.h"
#include "axis/offsets.h"
#include "axis/resident.h"

/* The local memory that a group's lines use in turn. */
typedef struct
{
    local Summary *summaries;
    local Counts *counts;
    local uint *counters;
    local Offsets *offsets;
    local uint *flag;
} Shared;

#define DECLARE_SHARED(shared)                                                                                         \
    local Summary summaries[REDUCTION_SLOTS];                                                                          \
    local Counts counts[REDUCTION_SLOTS];                                                                              \
    local uint counters[RESIDENT_COUNTERS];                                                                            \
    local Offsets offsets[REDUCTION_SLOTS];                                                                            \
    local uint flag;                                                                                                   \
    const Shared shared = {summaries, counts, counters, offsets, &flag}

typedef struct
{
    value_t values[CAPACITY];
} Source;

// How many of the first values can be missing only by not being finite.
#ifdef SELECTS_ALL_FINITE
#define LIKELY_VALUES IN_BOUNDS
#else
#define LIKELY_VALUES 0
#endif

// Such a value lies within no bounds as it is, but would upset the ranks.
#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD) || defined(NEED_MEDIAN)
#define HELD_AS_THEY_ARE 0
#else
#define HELD_AS_THEY_ARE LIKELY_VALUES
#endif

INLINE void open_source(Source *source, const Line *line, global uchar *scratch, Shared shared, const LineJob *job,
                        const Item *item)
{
    FOR_HELD_CHUNKS(index)
    {
        const uint start = index * CHUNK;
        Chunk chunk;
        load_held_chunk(&chunk, start, line, job, item);
        FOR_CHUNK(i)
        {
            source->values[start + i] =
                (int)(start + i) < HELD_AS_THEY_ARE || chunk.selected[i] ? chunk.values[i] : NO_VALUE;
        }
    }
}

/* Readies values for middle_within(). They may change places. */
INLINE void arrange_values(Source *source)
{
#if defined(SINGLE_LANE) && defined(REAL_VALUES)
    // NO_VALUE sorts last as it is.
    Keys keys;
    FOR_HELD(i)
    {
        keys.at[i] = key_of(source->values[i]);
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        source->values[i] = value_of_key(keys.at[i]);
    }
#elif defined(SINGLE_LANE)
    Keys keys;
    uint count = 0;
    FOR_HELD(i)
    {
        count += source->values[i] != NO_VALUE ? 1 : 0;
        keys.at[i] = source->values[i] != NO_VALUE ? key_of(source->values[i]) : HIGHEST_KEY;
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        source->values[i] = i < count ? value_of_key(keys.at[i]) : NO_VALUE;
    }
#endif
}

/* Sorted values are only picked from, so floats need not become keys and back in every iteration. */
#if defined(SINGLE_LANE) && defined(REAL_VALUES)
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
INLINE Moments moments_within(const Source *source, Bounds bounds, bool is_needed, const Line *line, Shared shared,
                              const LineJob *job, const Item *item)
{
    Summary summary = no_summary();
    FOR_HELD_CHUNKS(index)
    {
        const uint start = index * CHUNK;
        Chunk chunk;
        FOR_CHUNK(i)
        {
            chunk.values[i] = source->values[start + i];
            chunk.selected[i] = is_within(source->values[start + i], bounds);
#ifdef WEIGHTED
            chunk.weights[i] = weight_at(line, job, position_in_chunk(job, item->first, start + i));
#endif
        }
        add_chunk(&summary, &chunk, job, 0);
    }
    reduce_summaries(&summary, shared.summaries, job, item);
    return summary.moments;
}

/* The middle keys of the arranged values within the bounds, and how many values those are. */
INLINE KeyPair middle_within(const Source *source, Bounds bounds, uint *count, Shared shared, const LineJob *job,
                             const Item *item)
{
    Keys keys;
    Counts counts = {0, 0};
    FOR_HELD(i)
    {
        counts.count += source->values[i] <= bounds.upper ? 1 : 0;
        counts.others += source->values[i] < bounds.lower ? 1 : 0;
        keys.at[i] = held_key(source->values[i]);
    }
    reduce_counts(&counts, shared.counts, job, item);
    *count = counts.count - min(counts.others, counts.count);

    Ranks ranks = middle_ranks(*count);
    ranks.lower += counts.others;
    ranks.upper += counts.others;
    return found_keys(keys_at(&keys, ranks, shared.counters, job, item));
}

INLINE KeyPair middle_distances(const Source *source, Bounds bounds, KeyPair middle, uint count, Shared shared,
                                const LineJob *job, const Item *item)
{
    Keys keys;
    FOR_HELD(i)
    {
        const sort_key_t distance =
            distance_key(source->values[i], value_of_key(middle.lower), value_of_key(middle.upper));
        keys.at[i] = is_within(source->values[i], bounds) ? distance : HIGHEST_KEY;
    }
    arrange_distances(&keys);
    return keys_at(&keys, middle_ranks(count), shared.counters, job, item);
}

#endif
