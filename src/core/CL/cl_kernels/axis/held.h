/* The Source of axis_clip.cl for a line that is held in registers.
 *
 * -DHELD_IN_LOCAL_MEMORY  for emulated doubles, whose arithmetic needs all of a Mali's registers. CHUNK must be 1.
 * -DSORTED_IN_LOCAL_MEMORY  a single lane keeps a sorted copy there, to search in
 */
#ifndef CLSTAT_AXIS_HELD_H
#define CLSTAT_AXIS_HELD_H

// Floats need not become keys, where comparing them is as quick and keeps subnormals.
#if defined(SORTED_IN_LOCAL_MEMORY) && defined(REAL_VALUES) && defined(INLINE_PTX) && ELEMENT_BITS != 64
#define SORTS_FLOATS
#endif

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
    local value_t *values;
} Shared;

#ifdef HELD_IN_LOCAL_MEMORY
typedef struct
{
    local value_t *values;
} Source;

// Ranks take a second array: for several lanes' keys, or to sort values while they also stay beside their weights.
#if (defined(MEDIAN_CENTRE) || defined(MAD_SPREAD) || defined(NEED_MEDIAN)) &&                                         \
    (defined(WEIGHTED) || !defined(SINGLE_LANE))
#define LOCAL_ARRAYS 2
#else
#define LOCAL_ARRAYS 1
#endif

#define LOCAL_VALUES (LOCAL_ARRAYS * CAPACITY * MAX_GROUP)
#define HELD(source, i) (source)->values[(i)*MAX_GROUP]
#else
typedef struct
{
    value_t values[CAPACITY];
#ifdef SORTED_IN_LOCAL_MEMORY
    local value_t *sorted;
#endif
} Source;

#ifdef SORTED_IN_LOCAL_MEMORY
#define LOCAL_VALUES (CAPACITY * MAX_GROUP)
#else
#define LOCAL_VALUES 1
#endif
#define HELD(source, i) (source)->values[i]
#endif

#ifdef KEYS_IN_LOCAL_MEMORY
#define DECLARE_KEYS(keys, shared)                                                                                     \
    Keys keys = {(local sort_key_t *)(shared).values + (MAX_GROUP + get_local_id(0)) * CAPACITY}
#else
#define DECLARE_KEYS(keys, shared) Keys keys
#endif

#if defined(HELD_IN_LOCAL_MEMORY) && defined(SINGLE_LANE)
#define ARRANGED(source, i) HELD(source, (LOCAL_ARRAYS - 1) * CAPACITY + (i))
#elif defined(SORTED_IN_LOCAL_MEMORY)
#define ARRANGED(source, i) (source)->sorted[(i)*MAX_GROUP]
#else
#define ARRANGED(source, i) HELD(source, i)
#endif

#if defined(SINGLE_LANE) && (defined(HELD_IN_LOCAL_MEMORY) || defined(SORTED_IN_LOCAL_MEMORY) || !defined(GPU_SHAPE))
#define SEARCHES_SORTED
typedef Source Sorted;

INLINE value_t sorted_value(const Sorted *sorted, uint index)
{
    return ARRANGED(sorted, min(index, CAPACITY - 1u));
}

#include "axis/sorted.h"
#endif

#if defined(MEDIAN_CENTRE) || defined(MAD_SPREAD) || defined(NEED_MEDIAN)
#define SHARED_COUNTERS RESIDENT_COUNTERS
#else
#define SHARED_COUNTERS 1
#endif

#define DECLARE_SHARED(shared)                                                                                         \
    local Summary summaries[REDUCTION_SLOTS];                                                                          \
    local Counts counts[REDUCTION_SLOTS];                                                                              \
    local uint counters[SHARED_COUNTERS];                                                                              \
    local Offsets offsets[REDUCTION_SLOTS];                                                                            \
    local uint flag;                                                                                                   \
    local value_t values[LOCAL_VALUES];                                                                                \
    const Shared shared = {summaries, counts, counters, offsets, &flag, values}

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
#ifdef HELD_IN_LOCAL_MEMORY
    source->values = shared.values + get_local_id(0);
#elif defined(SORTED_IN_LOCAL_MEMORY)
    source->sorted = shared.values + get_local_id(0);
#endif
    FOR_HELD_CHUNKS(index)
    {
        const uint start = index * CHUNK;
        Chunk chunk;
        load_held_chunk(&chunk, start, line, job, item);
        FOR_CHUNK(i)
        {
            const bool is_held = (int)(start + i) < HELD_AS_THEY_ARE || chunk.selected[i];
            HELD(source, start + i) = is_held ? chunk.values[i] : NO_VALUE;
        }
    }
}

/* Readies values for middle_within(). They may change places. */
INLINE void arrange_values(Source *source)
{
#ifdef SORTS_FLOATS
    Keys keys;
    FOR_HELD(i)
    {
        keys.at[i] = as_uint(HELD(source, i));
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        ARRANGED(source, i) = HELD(source, i) = as_float(keys.at[i]);
    }
#elif defined(SINGLE_LANE) && defined(REAL_VALUES)
    // NO_VALUE sorts last as it is.
    Keys keys;
    FOR_HELD(i)
    {
        keys.at[i] = key_of(HELD(source, i));
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        HELD(source, i) = value_of_key(keys.at[i]);
        ARRANGED(source, i) = HELD(source, i);
    }
#elif defined(SINGLE_LANE)
    Keys keys;
    uint count = 0;
    FOR_HELD(i)
    {
        count += HELD(source, i) != NO_VALUE ? 1 : 0;
        keys.at[i] = HELD(source, i) != NO_VALUE ? key_of(HELD(source, i)) : HIGHEST_KEY;
    }
    arrange(&keys);
    FOR_HELD(i)
    {
        ARRANGED(source, i) = i < count ? value_of_key(keys.at[i]) : NO_VALUE;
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

/* Only a result needs the weights. They go by position, so the values must then still be in their places. */
INLINE Moments moments_within(const Source *source, Bounds bounds, bool is_result, const Line *line, Shared shared,
                              const LineJob *job, const Item *item)
{
    Summary summary = no_summary();
#ifdef HELD_IN_LOCAL_MEMORY
    // Merging costs many emulated operations, so all the values are taken as one chunk.
    FOR_HELD_CHUNKS(i)
    {
        const value_t value = HELD(source, i);
        count_value(&summary.moments, value, is_within(value, bounds));
#ifdef WEIGHTED
        if (is_result)
        {
            const measure_t weight = weight_at(line, job, position_in_chunk(job, item->first, i));
            weigh_value(&summary.moments, value, weight, is_within(value, bounds));
        }
#endif
    }
    OffsetSums sums = {0, (ulong2)0};
    FOR_HELD_CHUNKS(i)
    {
        const value_t value = HELD(source, i);
        add_value(&sums, summary.moments.pivot, value, is_within(value, bounds));
    }
    set_sums(&summary.moments, &sums);
#else
    FOR_HELD_CHUNKS(index)
    {
        const uint start = index * CHUNK;
        Chunk chunk;
        FOR_CHUNK(i)
        {
            chunk.values[i] = HELD(source, start + i);
            chunk.selected[i] = is_within(HELD(source, start + i), bounds);
#ifdef WEIGHTED
            chunk.weights[i] = weight_at(line, job, position_in_chunk(job, item->first, start + i));
#endif
        }
        add_chunk(&summary, &chunk, job, 0);
    }
#endif
    reduce_summaries(&summary, shared.summaries, job, item);
    return summary.moments;
}

/* The middle keys of the arranged values within the bounds, and how many values those are. */
INLINE KeyPair middle_within(const Source *source, Bounds bounds, uint *count, Shared shared, const LineJob *job,
                             const Item *item)
{
#ifdef SEARCHES_SORTED
    const Kept kept = find_kept(source, bounds, CAPACITY);
    *count = kept.count;
    const Ranks ranks = middle_ranks(kept.count);
    const KeyPair middle = {held_key(sorted_value(source, kept.first + ranks.lower)),
                            held_key(sorted_value(source, kept.first + ranks.upper))};
    return found_keys(middle);
#else
    DECLARE_KEYS(keys, shared);
    Counts counts = {0, 0};
    FOR_HELD(i)
    {
        // Mesa's compiler would keep the results of is_within()'s own comparisons for it, in a register each.
        counts.count += HELD(source, i) > bounds.upper ? 0 : 1;
        counts.others += HELD(source, i) < bounds.lower ? 1 : 0;
        keys.at[i] = held_key(HELD(source, i));
    }
    reduce_counts(&counts, shared.counts, job, item);
    *count = counts.count - min(counts.others, counts.count);

    Ranks ranks = middle_ranks(*count);
    ranks.lower += counts.others;
    ranks.upper += counts.others;
    return found_keys(keys_at(&keys, ranks, shared.counters, job, item));
#endif
}

INLINE sort_key_t distance_within(value_t value, Bounds bounds, KeyPair middle)
{
    const sort_key_t distance = distance_key(value, value_of_key(middle.lower), value_of_key(middle.upper));
    return is_within(value, bounds) ? distance : HIGHEST_KEY;
}

#ifdef SEARCHES_SORTED
INLINE KeyPair middle_distances(const Source *source, Bounds bounds, KeyPair middle, uint count, Shared shared,
                                const LineJob *job, const Item *item)
{
    const Kept kept = find_kept(source, bounds, CAPACITY);
    uint skipped = 0;
    FOR_STEPS(step, CAPACITY / 2 - 1)
    {
        skipped += starts_later(source, kept, middle, skipped, step) ? step : 0;
    }
    return distances_at_run(source, kept, middle, skipped);
}
#elif defined(MOBILE_GPU) && defined(SINGLE_LANE)
#define HALF_KEYS (1 << (SORT_LEVELS - 1))

/* No middle rank lies beyond the first of the upper half, so the other distances there need no registers. The sorting
 * network's first layer is made as they come: each meets the one that came HALF_KEYS before it, and the lesser stays.
 */
INLINE KeyPair middle_distances(const Source *source, Bounds bounds, KeyPair middle, uint count, Shared shared,
                                const LineJob *job, const Item *item)
{
    Keys keys;
    FOR_HELD(i)
    {
        keys.at[i] = HIGHEST_KEY;
    }
    FOR_HELD_CHUNKS(index)
    {
        FOR_CHUNK(place)
        {
            const sort_key_t distance = distance_within(ARRANGED(source, index * CHUNK + place), bounds, middle);
            const sort_key_t earlier = keys.at[0];
            // The network sorts a rotated valley just as well.
            FOR_UNROLLED(i, HALF_KEYS - 1)
            {
                keys.at[i] = keys.at[i + 1];
            }
            keys.at[HALF_KEYS - 1] = min(earlier, distance);
            keys.at[HALF_KEYS] = min(keys.at[HALF_KEYS], max(earlier, distance));
        }
    }
    sort_valleys(&keys, SORT_LEVELS - 1);

    const Ranks ranks = middle_ranks(count);
    const KeyPair found = {pick_among(&keys, HALF_KEYS, ranks.lower), pick_among(&keys, HALF_KEYS + 1, ranks.upper)};
    return found;
}
#else
INLINE KeyPair middle_distances(const Source *source, Bounds bounds, KeyPair middle, uint count, Shared shared,
                                const LineJob *job, const Item *item)
{
    DECLARE_KEYS(keys, shared);
    FOR_HELD(i)
    {
        keys.at[i] = distance_within(HELD(source, i), bounds, middle);
    }
    arrange_distances(&keys);
    return keys_at(&keys, middle_ranks(count), shared.counters, job, item);
}
#endif

#endif
