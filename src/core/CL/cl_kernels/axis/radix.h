/* Finds the keys at two ranks a digit at a time, from the top: count the keys that still match, then choose a digit. */
#ifndef CLSTAT_AXIS_RADIX_H
#define CLSTAT_AXIS_RADIX_H

#include "axis/ranks.h"

#define DIGIT_BITS 4
#define DIGITS (1 << DIGIT_BITS)

// A team's counters: DIGITS for each of the two ranks.
#define TEAM_COUNTERS (2 * DIGITS)

#ifndef MAX_TEAMS
#define MAX_TEAMS 1
#endif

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
#ifdef SOLO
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

/* Returns the digit that holds a rank, and makes the rank count from that digit's first key. */
INLINE uint digit_of_rank(const uint *counts, uint *rank)
{
    uint digit = 0;
    uint below = 0;
    uint through = 0;
    UNROLL for (uint i = 0; i < DIGITS - 1; ++i)
    {
        through += counts[i];
        digit = through <= *rank ? i + 1 : digit;
        below = through <= *rank ? through : below;
    }
    *rank -= below;
    return digit;
}

/* A macro, since OpenCL 1.2 has no pointer to both local and global memory. */
#define CHOOSE_DIGITS(search, counters, shift)                                                                         \
    {                                                                                                                  \
        const uint upper_at = (search).keys.lower == (search).keys.upper ? 0 : DIGITS;                                 \
        uint lower_counts[DIGITS];                                                                                     \
        uint upper_counts[DIGITS];                                                                                     \
        UNROLL for (uint digit = 0; digit < DIGITS; ++digit)                                                           \
        {                                                                                                              \
            lower_counts[digit] = (counters)[digit];                                                                   \
            upper_counts[digit] = (counters)[upper_at + digit];                                                        \
        }                                                                                                              \
        (search).keys.lower |= (sort_key_t)digit_of_rank(lower_counts, &(search).lower) << (shift);                    \
        (search).keys.upper |= (sort_key_t)digit_of_rank(upper_counts, &(search).upper) << (shift);                    \
    }

/* Every work-item calls this, and may count once it returns. */
INLINE local uint *clear_counters(local uint *all, const LineJob *job, const Seat *seat)
{
    local uint *mine = all + seat->team_in_group * TEAM_COUNTERS;
    team_barrier();
    NO_UNROLL for (uint i = seat->member; i < TEAM_COUNTERS; i += team_size(job))
    {
        mine[i] = 0;
    }
    team_barrier();
    return mine;
}

#endif
