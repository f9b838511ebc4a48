/* Lines that fit their lanes' registers are read once, however many passes follow.
 *
 * -DCAPACITY   values that a work-item holds, a multiple of CHUNK
 * -DIN_BOUNDS  how many of those every work-item has; a spare one reads the last line again
 *
 * A single lane sorts its keys and picks ranks from them. Several lanes make a radix selection.
 */
#ifndef CLSTAT_AXIS_RESIDENT_H
#define CLSTAT_AXIS_RESIDENT_H

#include "axis/radix.h"

#ifndef GPU_SHAPE
#include "axis/simd.h"
#endif

#if defined(HELD_IN_LOCAL_MEMORY) && !defined(SINGLE_LANE)
#define KEYS_IN_LOCAL_MEMORY
#endif

// Only unrolled loops keep an array in registers. A CPU holds more than is worth unrolling.
#ifdef KEYS_IN_LOCAL_MEMORY
#define OVER_HELD(i, count) FOR_ROLLED(i, count)
#elif CAPACITY <= 64 && defined(MESA_COMPILER)
#define OVER_HELD(i, count) FOR_UNROLLED(i, count)
#elif CAPACITY <= 64 || defined(GPU_SHAPE)
#define OVER_HELD(i, count) UNROLL for (uint i = 0; i < (count); ++i)
#else
#define OVER_HELD(i, count) NO_UNROLL for (uint i = 0; i < (count); ++i)
#endif

#define FOR_HELD(i) OVER_HELD(i, CAPACITY)
#ifdef EMULATES_DOUBLES
#define FOR_HELD_CHUNKS(index) FOR_ROLLED(index, CAPACITY / CHUNK)
#else
#define FOR_HELD_CHUNKS(index) OVER_HELD(index, CAPACITY / CHUNK)
#endif

INLINE void load_held_chunk(Chunk *chunk, const uint start, const Line *line, const LineJob *job, const Item *item)
{
    load_chunk(chunk, line, job, position_in_chunk(job, item->lane, start), item->length, IN_BOUNDS - (int)start);
}

typedef struct
{
#ifdef KEYS_IN_LOCAL_MEMORY
    local sort_key_t *at;
#else
    sort_key_t at[CAPACITY];
#endif
} Keys;

#ifdef SINGLE_LANE

#define SORT_LEVELS                                                                                                    \
    (CAPACITY <= 4     ? 2                                                                                             \
     : CAPACITY <= 8   ? 3                                                                                             \
     : CAPACITY <= 16  ? 4                                                                                             \
     : CAPACITY <= 32  ? 5                                                                                             \
     : CAPACITY <= 64  ? 6                                                                                             \
     : CAPACITY <= 128 ? 7                                                                                             \
     : CAPACITY <= 256 ? 8                                                                                             \
     : CAPACITY <= 512 ? 9                                                                                             \
                       : 10)

/* Keys beyond the capacity would be the highest, and never move. */
INLINE void order_keys(Keys *keys, const uint low, const uint high)
{
    if (high < CAPACITY)
    {
#ifdef SORTS_FLOATS
        const uint least = as_uint(fmin(as_float(keys->at[low]), as_float(keys->at[high])));
        keys->at[high] = as_uint(fmax(as_float(keys->at[low]), as_float(keys->at[high])));
#else
        const sort_key_t least = min(keys->at[low], keys->at[high]);
        keys->at[high] = max(keys->at[low], keys->at[high]);
#endif
        keys->at[low] = least;
    }
}

/* One layer of a bitonic network. Only a CPU's is ever mirrored. */
INLINE void compare_layer(Keys *keys, const uint gap, const bool mirrors)
{
#ifndef GPU_SHAPE
    const uint flipped = mirrors ? 2 * gap - 1 : gap;

    FOR_HELD_CHUNKS(index)
    {
        const uint low = index * CHUNK;
        const uint high = low ^ (flipped & -CHUNK);
        if ((low & gap) == 0 && high < CAPACITY)
        {
            const simd_bits_t own = LOAD_SIMD(keys->at + low);
            const simd_bits_t other = simd_swap(LOAD_SIMD(keys->at + high), flipped);
            const simd_bits_t least = own < other ? own : other;
            const simd_bits_t most = own < other ? other : own;
            if (gap >= CHUNK)
            {
                STORE_SIMD(simd_swap(most, flipped), keys->at + high);
            }
            STORE_SIMD((simd_indices() & (sort_key_t)gap) != 0 ? most : least, keys->at + low);
        }
    }
#else
    OVER_HELD(i, 1u << (SORT_LEVELS - 1))
    {
        const uint low = i + (i & -gap);
        order_keys(keys, low, low + gap);
    }
#endif
}

/* Sorts each run of 2^levels keys, which must first fall and then rise. */
INLINE void sort_valleys(Keys *keys, const uint levels)
{
    FOR_UNROLLED(layer, SORT_LEVELS)
    {
        const uint level = SORT_LEVELS - 1 - layer;
        if (level < levels)
        {
            compare_layer(keys, 1u << level, false);
        }
    }
}

/* Readies keys for keys_at(). */
INLINE void arrange(Keys *keys)
{
    FOR_UNROLLED(level, SORT_LEVELS)
    {
#ifdef GPU_SHAPE
        // Batcher's odd-even merge has a fifth fewer comparisons, which do not lie in whole vectors.
        compare_layer(keys, 1u << level, false);
        FOR_UNROLLED(layer, SORT_LEVELS)
        {
            const uint gap = 1u << (SORT_LEVELS - 1 - layer);
            OVER_HELD(i, 1u << (SORT_LEVELS - 1))
            {
                const uint low = i + (i & -gap) + gap;
                if (gap < 1u << level && (low ^ (low + gap)) < 2u << level)
                {
                    order_keys(keys, low, low + gap);
                }
            }
        }
#else
        compare_layer(keys, 1u << level, true);
        sort_valleys(keys, level);
#endif
    }
}

/* Likewise for the distances of arranged keys from their middle. */
INLINE void arrange_distances(Keys *keys)
{
    sort_valleys(keys, SORT_LEVELS);
}

/* Of the first few keys. A variable index would put them in memory. */
INLINE sort_key_t pick_among(const Keys *keys, const uint count, uint rank)
{
    sort_key_t found = keys->at[0];
    FOR_HELD(i)
    {
        found = (uint)i < count && (uint)i == rank ? keys->at[i] : found;
    }
    return found;
}

INLINE sort_key_t pick(const Keys *keys, uint rank)
{
#if defined(GPU_SHAPE) && defined(MOBILE_GPU)
    // The way below takes more registers.
    return pick_among(keys, CAPACITY, rank);
#elif defined(GPU_SHAPE)
    // The rank's bits halve the keys in turn.
    Keys left = *keys;
    FOR_UNROLLED(level, SORT_LEVELS)
    {
        const bool is_odd = (rank >> level & 1) != 0;
        FOR_HELD(i)
        {
            if (i % (2u << level) == 0 && i + (1u << level) < CAPACITY)
            {
                const sort_key_t even = left.at[i];
                const sort_key_t odd = left.at[i + (1u << level)];
                left.at[i] = is_odd ? odd : even;
            }
        }
    }
    return left.at[0];
#else
    return keys->at[min(rank, CAPACITY - 1u)];
#endif
}

/* Every work-item calls this. */
INLINE KeyPair keys_at(const Keys *keys, Ranks ranks, local uint *counters, const LineJob *job, const Item *item)
{
    const KeyPair found = {pick(keys, ranks.lower), pick(keys, ranks.upper)};
    return found;
}

#define RESIDENT_COUNTERS 1

#else

INLINE void arrange(Keys *keys)
{
}

INLINE void arrange_distances(Keys *keys)
{
}

/* A range that holds the keys of all the line's values. Every work-item calls this. */
INLINE KeyPair range_of(const Keys *keys, local uint *counters, const LineJob *job, const Item *item)
{
#if defined(REAL_VALUES) || defined(BINARY64_VALUES)
    // The highest key is no number, and wraps.
    const uint wrap = 1;
#else
    const uint wrap = 0;
#endif
    const uint dropped = 8 * sizeof(sort_key_t) - 32;
    uint least = UINT_MAX;
    uint most = 0;
    FOR_HELD(i)
    {
        least = min(least, (uint)(keys->at[i] >> dropped));
        most = max(most, (uint)(keys->at[i] >> dropped) + wrap);
    }
    local uint *ends = counters + 2 * item->line_in_group;
    lane_barrier();
    if (item->lane == 0)
    {
        ends[0] = UINT_MAX;
        ends[1] = 0;
    }
    lane_barrier();
    atomic_min(ends, least);
    atomic_max(ends + 1, most);
    lane_barrier();
    const KeyPair range = {(sort_key_t)ends[0] << dropped, ((sort_key_t)(ends[1] - wrap + 1) << dropped) - 1};
    return range;
}

INLINE KeyPair keys_at(const Keys *keys, Ranks ranks, local uint *counters, const LineJob *job, const Item *item)
{
    Search search = KEY_BITS > 16 ? search_within(range_of(keys, counters, job, item), ranks) : start_search(ranks);
    do
    {
        local uint *mine = clear_counters(counters, job, item);
        const Digit digit = next_digit(&search, job);
        FOR_HELD(i)
        {
            count_key(mine, &digit, keys->at[i], true);
        }
        choose_digits(&search, mine, job, item);
    } while (any_in_group(search.bits != 0, FLAG_AMONG(counters)));
    return search.keys;
}

#define RESIDENT_COUNTERS GROUP_COUNTERS

#endif

#endif
