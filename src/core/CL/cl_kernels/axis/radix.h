/* Finds the keys at two ranks a digit at a time, from the top: count the keys that still match, then choose a digit. */
#ifndef CLSTAT_AXIS_RADIX_H
#define CLSTAT_AXIS_RADIX_H

#include "axis/ranks.h"

#define DIGITS (1 << LINE_DIGIT_BITS)

typedef struct
{
    KeyPair keys; // their digits so far
    uint lower;   // the ranks among the keys that have those
    uint upper;
} Search;

INLINE Search start_search(Ranks ranks)
{
    const Search search = {{0, 0}, ranks.lower, ranks.upper};
    return search;
}

INLINE void increment(local uint *counter)
{
#ifdef SINGLE_LANE
    ++*counter;
#else
    atomic_inc(counter);
#endif
}

/* Until the two ranks part, they share the first one's counters. */
INLINE void count_key(local uint *counters, KeyPair found, sort_key_t key, uint shift)
{
    const uint digit = (uint)(key >> shift) % DIGITS;
    if ((key ^ found.lower) >> shift < DIGITS)
    {
        increment(counters + digit);
    }
    else if ((key ^ found.upper) >> shift < DIGITS)
    {
        increment(counters + DIGITS + digit);
    }
}

// Unrolled, all the counters are loaded at once, for which a Mali has no registers.
#ifdef MOBILE_GPU
#define FOR_DIGITS(i) FOR_ROLLED(i, DIGITS - 1)
#else
#define FOR_DIGITS(i) FOR_UNROLLED(i, DIGITS - 1)
#endif

/* Adds to a key the digit that holds a rank, and makes the rank count from that digit's first key.
 *
 * These are macros, since OpenCL 1.2 has no pointer to both local and global memory.
 */
#define CHOOSE_DIGIT(key, rank, counters, shift)                                                                       \
    {                                                                                                                  \
        uint digit = 0;                                                                                                \
        uint below = 0;                                                                                                \
        uint through = 0;                                                                                              \
        FOR_DIGITS(i)                                                                                                  \
        {                                                                                                              \
            through += (counters)[i];                                                                                  \
            digit = through <= (rank) ? (uint)i + 1 : digit;                                                           \
            below = through <= (rank) ? through : below;                                                               \
        }                                                                                                              \
        (rank) -= below;                                                                                               \
        (key) |= (sort_key_t)digit << (shift);                                                                         \
    }

#define CHOOSE_DIGITS(search, counters, shift)                                                                         \
    {                                                                                                                  \
        const uint upper_at = (search).keys.lower == (search).keys.upper ? 0 : DIGITS;                                 \
        CHOOSE_DIGIT((search).keys.lower, (search).lower, counters, shift)                                             \
        CHOOSE_DIGIT((search).keys.upper, (search).upper, (counters) + upper_at, shift)                                \
    }

/* Every work-item calls this, and may count once it returns. */
INLINE local uint *clear_counters(local uint *all, const LineJob *job, const Item *item)
{
    local uint *mine = all + item->line_in_group * LINE_COUNTERS;
    lane_barrier();
    NO_UNROLL for (uint i = item->lane; i < LINE_COUNTERS; i += lanes_of(job))
    {
        mine[i] = 0;
    }
    lane_barrier();
    return mine;
}

#endif
