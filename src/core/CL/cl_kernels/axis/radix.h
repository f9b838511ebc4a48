/* Finds the keys at two ranks, the same or neighbours, a digit at a time: count the keys that are still in question by
 * their next digit, then choose the digits that hold the ranks. The more lanes a line has, the longer its digits are.
 */
#ifndef CLSTAT_AXIS_RADIX_H
#define CLSTAT_AXIS_RADIX_H

#include "axis/ranks.h"

/* Each rank lies in a range of 2^bits keys. Once the two ranges have parted, no key lies between them. */
typedef struct
{
    KeyPair keys; // where the ranges start
    uint lower;   // the ranks among the keys of both
    uint upper;
    uint bits;
} Search;

/* The ranks count from the lowest key. */
INLINE Search search_within(KeyPair range, Ranks ranks)
{
    const Search search = {{range.lower, range.lower},
                           ranks.lower,
                           ranks.upper,
                           8 * sizeof(sort_key_t) - (uint)clz(range.upper - range.lower)};
    return search;
}

INLINE Search start_search(Ranks ranks)
{
    const KeyPair all = {0, HIGHEST_KEY};
    return search_within(all, ranks);
}

/* A power of two, as line_counters() in LinePlan.h. */
INLINE uint counters_of_line(const LineJob *job)
{
#ifndef GPU_SHAPE
    return CPU_LINE_COUNTERS;
#elif defined(CAPACITY)
    return LANE_COUNTERS * lanes_of(job);
#else
    return LANE_COUNTERS * max(lanes_of(job), 2u);
#endif
}

/* How a pass finds a key's counter. The upper range is moved down to follow the lower one. */
typedef struct
{
    KeyPair origins;
    sort_key_t last; // offset from them
    uint shift;
} Digit;

INLINE Digit next_digit(const Search *search, const LineJob *job)
{
    const bool has_parted = search->keys.lower != search->keys.upper;
    const uint bits = search->bits + (has_parted ? 1 : 0);
    const Digit digit = {{search->keys.lower, search->keys.upper - (has_parted ? (sort_key_t)1 << search->bits : 0)},
                         bits != 0 ? ~(sort_key_t)0 >> (8 * sizeof(sort_key_t) - bits) : 0,
                         sub_sat(bits, 31 - clz(counters_of_line(job)))};
    return digit;
}

INLINE void add_to_counter(local uint *counter, uint amount)
{
#ifdef SINGLE_LANE
    *counter += amount;
#else
    atomic_add(counter, amount);
#endif
}

/* A range may wrap past the highest key. The keys that it then takes in are counted after the ranks, and do no harm. */
INLINE void count_key(local uint *counters, const Digit *digit, sort_key_t key, bool is_selected)
{
    const sort_key_t offset = min(key - digit->origins.lower, key - digit->origins.upper);
    if (is_selected & (offset <= digit->last))
    {
        add_to_counter(counters + (uint)(offset >> digit->shift), 1);
    }
}

/* A line's counters are followed by a Choice, by the total of each squad of lanes, and by that of each lane's share. */
enum Choice
{
    LOWER_DIGIT,
    UPPER_DIGIT,
    KEYS_BELOW,
    CHOICE_WORDS
};

#define SQUAD 16

INLINE uint words_before_totals(const LineJob *job)
{
    return counters_of_line(job) + CHOICE_WORDS + (lanes_of(job) + SQUAD - 1) / SQUAD;
}

#ifdef GPU_SHAPE
#define GROUP_COUNTERS (COUNTER_WORDS_PER_LANE * (MAX_GROUP > 2 * MAX_GROUP_LINES ? MAX_GROUP : 2 * MAX_GROUP_LINES))
#else
#define GROUP_COUNTERS ((CPU_LINE_COUNTERS + COUNTER_WORDS_PER_LANE) * MAX_GROUP_LINES)
#endif

/* Every work-item calls this, and may count once it returns. */
INLINE local uint *clear_counters(local uint *all, const LineJob *job, const Item *item)
{
    // Lines start in different banks.
    local uint *mine = all + item->line_in_group * ((words_before_totals(job) + lanes_of(job)) | 1);
    lane_barrier();
    NO_UNROLL for (uint i = item->lane; i < words_before_totals(job); i += lanes_of(job))
    {
        mine[i] = 0;
    }
    lane_barrier();
    return mine;
}

// Unrolled, all the counters are loaded at once, for which a Mali has no registers.
#if defined(GPU_SHAPE) && !defined(MOBILE_GPU)
#define FOR_SHARE(i, share) _Pragma("unroll 16") for (uint i = 0; i < (share); ++i)
#elif defined(GPU_SHAPE)
#define FOR_SHARE(i, share) FOR_ROLLED(i, share)
#else
#define FOR_SHARE(i, share) for (uint i = 0; i < (share); ++i)
#endif

/* Of the keys that the lanes before this one have in their shares. Every work-item calls this with its own. */
INLINE uint keys_before_lane(uint total, local uint *counters, const LineJob *job, const Item *item)
{
    uint before = 0;
#ifndef SINGLE_LANE
    local uint *squads = counters + counters_of_line(job) + CHOICE_WORDS;
    local uint *totals = counters + words_before_totals(job);
    totals[item->lane] = total;
    if (total != 0 && lanes_of(job) > SQUAD)
    {
        atomic_add(squads + item->lane / SQUAD, total);
    }
    lane_barrier();
    // Only a lane with keys can have a rank.
    NO_UNROLL for (uint squad = total != 0 ? item->lane / SQUAD : 0; squad != 0; --squad)
    {
        before += squads[squad - 1];
    }
    NO_UNROLL for (uint lane = total != 0 ? item->lane : 0; lane % SQUAD != 0; --lane)
    {
        before += totals[lane - 1];
    }
#endif
    return before;
}

/* Every work-item calls this after its last count. A search that has ended stays as it is. */
INLINE void choose_digits(Search *search, local uint *counters, const LineJob *job, const Item *item)
{
#ifdef CAPACITY
    const uint share = LANE_COUNTERS;
#else
    const uint share = counters_of_line(job) >> (31 - clz(lanes_of(job)));
#endif
    local const uint *own = counters + item->lane * share;
    local uint *choice = counters + counters_of_line(job);
    lane_barrier();
    uint total = 0;
    FOR_SHARE(i, share)
    {
#ifdef SINGLE_LANE
        total += own[i];
#else
        // Lanes start in different banks.
        total += own[i ^ item->lane / 2 % LANE_COUNTERS];
#endif
    }
    const uint before = keys_before_lane(total, counters, job, item);
    const uint lower = search->lower - before;
    const uint upper = search->upper - before;
    if (lower < total || upper < total)
    {
        uint2 digits = item->lane * share;
        uint below = 0;
        uint through = 0;
        FOR_SHARE(i, share)
        {
            through += own[i];
            below = through <= lower ? through : below;
            digits += (uint2)(through <= lower ? 1 : 0, through <= upper ? 1 : 0);
        }
        if (lower < total)
        {
            choice[LOWER_DIGIT] = digits.x;
            choice[KEYS_BELOW] = before + below;
        }
        if (upper < total)
        {
            choice[UPPER_DIGIT] = digits.y;
        }
    }
    lane_barrier();
    if (search->bits != 0)
    {
        const Digit digit = next_digit(search, job);
        search->keys.lower = digit.origins.lower + ((sort_key_t)choice[LOWER_DIGIT] << digit.shift);
        search->keys.upper = digit.origins.upper + ((sort_key_t)choice[UPPER_DIGIT] << digit.shift);
        search->lower -= choice[KEYS_BELOW];
        search->upper -= choice[KEYS_BELOW];
        search->bits = digit.shift;
    }
}

/* The word that any_in_group() needs, in the memory of the counters. */
#define FLAG_AMONG(counters) ((counters) + GROUP_COUNTERS - 1)

/* How many values there are, and how many more that come before them or spoil them. */
typedef struct
{
    uint count;
    uint others;
} Counts;

INLINE void merge_counts(Counts *a, const Counts *b)
{
    a->count += b->count;
    a->others += b->others;
}

DEFINE_LANE_REDUCTION(reduce_counts, Counts, merge_counts)

#endif
