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
#elif !defined(GPU_SHAPE) && !defined(IS_FLOAT) && !defined(HAVE_SECOND)
    // A vector holds more elements than ranks.
#ifdef IS_SIGNED
    typedef signed_element_t narrow_t;
#else
    typedef element_t narrow_t;
#endif
    const narrow_t greatest = (element_t)-1 >> (SIGNED_RANKS ? 1 : 0);
    const narrow_t least = (narrow_t)~greatest;
    narrow_t lowest = greatest;
    narrow_t highest = least;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, lane);
        lowest = min(lowest, (narrow_t)(sample.selected ? sample.a : greatest));
        highest = max(highest, (narrow_t)(sample.selected ? sample.a : least));
    }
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

INLINE bool is_best(Sample sample, ulong score, uint extreme)
{
    const rank_t rank = rank_of(sample);
    return sample.selected & ((rank_t)score_of(rank, is_nan_rank(rank), is_maximum(extreme)) == (rank_t)score);
}

/* Every work-item calls this. For each extreme, it skips pixels of the winning block that are not the best. */
INLINE void skip_to_best(local ArgMax *argmaxes, const Partition *partition)
{
#ifndef GPU_SHAPE
    NO_UNROLL for (uint extreme = 0; extreme < EXTREMES; ++extreme)
    {
        local ArgMax *argmax = argmaxes + extreme;
        if (argmax->position != NO_POSITION)
        {
            Cursor cursor;
            cursor.column = argmax->position % partition->width / BLOCK_PIXELS;
            cursor.row = argmax->position / partition->width;
            Block block;
            load_block(&block, partition, &cursor);
            const ulong score = upsample(argmax->high, argmax->low);
            uint first = UINT_MAX;
            FOR_EACH_PIXEL(i, &block)
            {
                first = min(first, is_best(sample_of(&block, i, extreme / 2), score, extreme) ? (uint)i : UINT_MAX);
            }
            argmax->skipped = first;
        }
    }
#elif !defined(SHORT_BLOCKS)
    FOR_SHARE_OF_GROUP(task, EXTREMES * BLOCK_PIXELS)
    {
        const uint extreme = task / BLOCK_PIXELS;
        local ArgMax *argmax = argmaxes + extreme;
        const uint x = argmax->position % partition->width + task % BLOCK_PIXELS;
        if (argmax->position != NO_POSITION && x < partition->width &&
            is_best(sample_at(partition, x, argmax->position / partition->width, extreme / 2),
                    upsample(argmax->high, argmax->low), extreme))
        {
            atomic_min(&argmax->skipped, task % BLOCK_PIXELS);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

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
#ifdef SHORT_BLOCKS
    const uint skipped = 0;
#else
    const uint skipped = argmax->skipped;
#endif
    NO_UNROLL for (uint i = skipped; i < pixels && found.place == 0; ++i)
    {
        const Sample sample = sample_at(partition, x + i, first / partition->width, extreme / 2);
        const rank_t rank = rank_of(sample);
        if (is_best(sample, score, extreme))
        {
            found.rank = is_nan_rank(rank) ? (maximum ? LONG_MAX : LONG_MIN) : rank;
            found.place = first + i + 1;
        }
    }
    return found;
}

#endif
