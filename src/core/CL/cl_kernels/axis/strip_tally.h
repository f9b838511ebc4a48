/* The sums of up to MAX_STRIP_LENGTH values of a line, in types so wide that a value costs only a few operations.
 *
 * Floats are summed as doubles, and squared about the first value that counts. Of n values the squares then cancel by
 * a factor of n at most, and none overflows or vanishes. The includer defines TALLIED_LINES.
 */
#ifndef CLSTAT_AXIS_STRIP_TALLY_H
#define CLSTAT_AXIS_STRIP_TALLY_H

#include "axis/strip.h"

#ifdef REAL_VALUES
typedef double sum_t;
typedef double squares_t;
#elif ELEMENT_BITS == 8
typedef int sum_t;
typedef uint squares_t;
#elif ELEMENT_BITS == 16
typedef int sum_t;
typedef ulong squares_t;
#else
typedef long sum_t;
typedef ulong squares_t;
#endif

#if defined(SQUARES) && defined(REAL_VALUES)
#define TALLY_MEMBERS(MEMBER) MEMBER(sum_t, sum) MEMBER(squares_t, squares) MEMBER(double, pivot)
#elif defined(SQUARES) && ELEMENT_BITS == 32
#define TALLY_MEMBERS(MEMBER) MEMBER(sum_t, sum) MEMBER(squares_t, squares) MEMBER(squares_t, squares_high)
#elif defined(SQUARES)
#define TALLY_MEMBERS(MEMBER) MEMBER(sum_t, sum) MEMBER(squares_t, squares)
#else
#define TALLY_MEMBERS(MEMBER) MEMBER(sum_t, sum)
#endif

#define DECLARE_ONE(Type, name) Type name;
#define DECLARE_ARRAY(Type, name) Type name[TALLIED_LINES];
#define GET_MEMBER(Type, name) tally.name = tallies->name[line];
#define SET_MEMBER(Type, name) tallies->name[line] = tally.name;

typedef struct
{
    uint count;
    TALLY_MEMBERS(DECLARE_ONE)
} StripTally;

/* With an array for each member, so that those of adjacent lines make a vector. */
typedef struct
{
    uint count[TALLIED_LINES];
    TALLY_MEMBERS(DECLARE_ARRAY)
} StripTallies;

INLINE StripTally tally_of(const StripTallies *tallies, size_t line)
{
    StripTally tally;
    tally.count = tallies->count[line];
    TALLY_MEMBERS(GET_MEMBER)
    return tally;
}

INLINE void set_tally(StripTallies *tallies, size_t line, StripTally tally)
{
    tallies->count[line] = tally.count;
    TALLY_MEMBERS(SET_MEMBER)
}

INLINE void clear_tallies(StripTallies *tallies, uint lines)
{
    const StripTally none = {0};
    FOR_ADJACENT(line, lines)
    {
        set_tally(tallies, line, none);
    }
}

/* Makes a value the pivot, until one has counted. */
INLINE void offer_pivot(StripTally *tally, value_t value)
{
#if defined(SQUARES) && defined(REAL_VALUES)
    tally->pivot = tally->count == 0 ? value : tally->pivot;
#endif
}

INLINE void tally_value(StripTally *tally, value_t value, bool counts)
{
    const value_t term = counts ? value : 0;
    tally->count += counts ? 1 : 0;
    tally->sum += term;
#if defined(SQUARES) && defined(REAL_VALUES)
    const double offset = counts ? term - tally->pivot : 0;
    tally->squares += offset * offset;
#elif defined(SQUARES) && ELEMENT_BITS == 32
    const ulong square = (ulong)magnitude_of(term) * magnitude_of(term);
    tally->squares += (uint)square;
    tally->squares_high += square >> 32;
#elif defined(SQUARES)
    tally->squares += (uint)term * (uint)term;
#endif
}

#if defined(SQUARES) && defined(REAL_VALUES)
/* The squared distances from the mean, times the count. The sum is exact wherever the offsets are small beside it. */
INLINE double scaled_squares_of(const StripTally *tally)
{
    const double count = tally->count;
    const double offsets = tally->count != 0 ? tally->sum - count * tally->pivot : 0;
    const double squares = count * tally->squares - offsets * offsets;
    return squares > 0 ? squares : 0;
}
#endif

#endif
