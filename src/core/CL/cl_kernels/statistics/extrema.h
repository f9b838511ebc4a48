/* Minimum and maximum, with the first pixel that has each.
 *
 * A work-item remembers only the block that holds its best value. The pixel is looked for once, in the group's
 * winning block.
 */
#ifndef CLSTAT_STATISTICS_EXTREMA_H
#define CLSTAT_STATISTICS_EXTREMA_H

#include "statistics/argmax.h"
#include "statistics/block.h"
#include "statistics/quads.h"
#include "statistics/record.h"

#define WIDE_RANKS (sizeof(rank_t) == 8)
#define SIGNED_RANKS ((rank_t)-1 < 0)
#define BEST_SCORE (WIDE_RANKS ? ULONG_MAX : UINT_MAX)
#define HIGHEST_RANK ((rank_t)(SIGNED_RANKS ? BEST_SCORE / 2 : BEST_SCORE))
#define LOWEST_RANK ((rank_t)~HIGHEST_RANK)

INLINE bool is_nan_rank(rank_t rank)
{
#if defined(IS_FLOAT) && !defined(OMIT_NON_FINITE)
    return (rank > RANK_OF_INFINITY) | (rank < -RANK_OF_INFINITY);
#else
    return false;
#endif
}

/* Higher for a better minimum or maximum. NaN beats everything at both. */
INLINE ulong score_of(rank_t rank, bool is_nan, bool maximum)
{
    const ulong ascending = (ulong)(rank ^ LOWEST_RANK) & BEST_SCORE;
    return is_nan ? BEST_SCORE : (maximum ? ascending : ascending ^ BEST_SCORE);
}

/* Offers a block to a lane's minimum and maximum, candidates 0 and 1. */
INLINE void add_extrema(Candidate *candidates, const Block *block, uint lane, bool any_selected)
{
#if defined(QUADS) && defined(SHORT_BLOCKS)
    // A Mali compares two pairs of bytes at once. The top byte of a pair decides, so the other need not be cleared.
    ushort2 low_pairs = USHRT_MAX;
    ushort2 high_pairs = 0;
    FOR_EACH_QUAD(quad)
    {
        const uint raised = values_of_quad(block, quad, lane) | ~selection_of_quad(block, quad);
        const uint lowered = selected_of_quad(block, quad, lane);
        low_pairs = min(low_pairs, min(as_ushort2(raised), as_ushort2(raised << 8)));
        high_pairs = max(high_pairs, max(as_ushort2(lowered), as_ushort2(lowered << 8)));
    }
    const uint lowest = min(low_pairs.x, low_pairs.y) >> 8;
    const uint highest = max(high_pairs.x, high_pairs.y) >> 8;
#elif defined(QUADS)
    // The top byte decides a comparison, so the others need not be cleared.
    uint lowest = UINT_MAX;
    uint highest = 0;
    FOR_EACH_QUAD(quad)
    {
        const uint values = values_of_quad(block, quad, lane);
        const uint selection = selection_of_quad(block, quad);
        UNROLL for (uint i = 0; i < 4; ++i)
        {
            lowest = min(lowest, (values | ~selection) << 8 * i);
            highest = max(highest, (values & selection) << 8 * i);
        }
    }
    lowest >>= 24;
    highest >>= 24;
#else
    rank_t lowest = HIGHEST_RANK;
    rank_t highest = LOWEST_RANK;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, lane);
        const rank_t rank = rank_of(sample);
        lowest = min(lowest, sample.selected ? rank : HIGHEST_RANK);
        highest = max(highest, sample.selected ? rank : LOWEST_RANK);
    }
#endif
    const bool any_nan = is_nan_rank(lowest) | is_nan_rank(highest);
    const uint position = any_selected ? block->first : NO_POSITION;
    offer(candidates, score_of(lowest, any_nan, false), position, WIDE_RANKS);
    offer(candidates + 1, score_of(highest, any_nan, true), position, WIDE_RANKS);
}

/* An extreme as the record holds it, but for the launch's first pixel. */
typedef struct
{
    long rank;
    uint place; // pixel number plus 1; 0 for none
} Extreme;

INLINE Extreme locate_extreme(local const ArgMax *argmax, uint extreme, const Partition *partition)
{
    Extreme found = {0, 0};
    const uint first = argmax->position;
    if (first == NO_POSITION)
    {
        return found;
    }

    const ulong score = upsample(argmax->high, argmax->low);
    const bool maximum = is_maximum(extreme);
    const uint x = first % partition->width;
    const uint pixels = min(partition->width - x, (uint)BLOCK_PIXELS);
    NO_UNROLL for (uint i = 0; i < pixels && found.place == 0; ++i)
    {
        const Sample sample = sample_at(partition, x + i, first / partition->width, extreme / 2);
        const rank_t rank = rank_of(sample);
        if (sample.selected && score_of(rank, is_nan_rank(rank), maximum) == score)
        {
            found.rank = is_nan_rank(rank) ? (maximum ? LONG_MAX : LONG_MIN) : rank;
            found.place = first + i + 1;
        }
    }
    return found;
}

#endif
