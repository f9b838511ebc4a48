/* The pass over a work-group's blocks, which feeds every statistic that is asked for.
 *
 * -DSUM      the sum of the values
 * -DABS_SUM  the sum of their magnitudes
 * -DSTDDEV   the sum of their squares
 * -DNONZERO  the number that are not zero
 * -DEXTREMA  the minimum and the maximum
 */
#ifndef CLSTAT_STATISTICS_ACCUMULATE_H
#define CLSTAT_STATISTICS_ACCUMULATE_H

#include "statistics/block.h"
#include "statistics/digits.h"
#include "statistics/extrema.h"

#ifdef IS_FLOAT
#include "statistics/float_moments.h"
#else
#include "statistics/integer_moments.h"
#endif

/* What a work-item has gathered. */
typedef struct
{
    uint count[LANES];
    uint nonzero[LANES];
    Moments moments[LANES];
    Candidate extremes[2 * LANES];
} Tally;

INLINE uint count_selected(const Block *block, uint lane)
{
#if defined(HAVE_FILTER) && defined(QUADS)
    uint sum = 0;
    FOR_EACH_QUAD(quad)
    {
        sum = add_byte_products(sum, selection_of_quad(block, quad), ONES);
    }
    return count_of_255s(sum);
#elif defined(HAVE_FILTER)
    uint count = 0;
    FOR_EACH_PIXEL(i, block)
    {
        count += sample_of(block, i, lane).selected;
    }
    return count;
#else
    return block->pixels;
#endif
}

INLINE uint count_nonzero(const Block *block, uint lane)
{
#ifdef QUADS
    uint sum = 0;
    FOR_EACH_QUAD(quad)
    {
        sum = add_byte_products(sum, nonzero_bytes(selected_of_quad(block, quad, lane)), ONES);
    }
    return count_of_255s(sum);
#else
    uint count = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, lane);
        count += sample.selected ? one_if_nonzero(sample) : 0;
    }
    return count;
#endif
}

INLINE void add_counts_and_extrema(Tally *tally, const Block *block, uint lane)
{
    const uint count = count_selected(block, lane);
    tally->count[lane] += count;
#ifdef NONZERO
    tally->nonzero[lane] += count_nonzero(block, lane);
#endif
#ifdef EXTREMA
    add_extrema(tally->extremes + 2 * lane, block, lane, count != 0);
#endif
}

#ifdef SHORT_BLOCKS

INLINE void take_block(Tally *tally, Block *block, local digit_t *digits)
{
    FOR_UNROLLED(lane, LANES)
    {
        add_counts_and_extrema(tally, block, lane);
    }
#ifdef HAVE_SUMS
    add_short_block(tally->moments, block, digits);
#endif
}

#else

/* Returns a bit for each lane whose values did not fit its moments. */
INLINE uint add_block(Tally *tally, const Block *block, local digit_t *digits)
{
    uint misfits = 0;
    FOR_UNROLLED(lane, LANES)
    {
        add_counts_and_extrema(tally, block, lane);
#ifdef HAVE_SUMS
        misfits |= add_moments(tally->moments + lane, block, lane, digits_of_lane(digits, lane)) ? 0 : 1 << lane;
#endif
    }
    return misfits;
}

INLINE void take_block(Tally *tally, Block *block, local digit_t *digits)
{
    uint misfits;
#ifdef GPU_SHAPE
    // Whole blocks get code of their own, which does not test each pixel against the row's end.
    if (block->pixels == BLOCK_PIXELS)
    {
        block->pixels = BLOCK_PIXELS;
        misfits = add_block(tally, block, digits);
    }
    else
#endif
    {
        misfits = add_block(tally, block, digits);
    }
#ifdef IS_FLOAT
    add_misfits(block, misfits, digits);
#endif
}

#endif

/* Every work-item calls this. It ends with a barrier. */
INLINE void start_tally(Tally *tally, local digit_t *digits)
{
    FOR_UNROLLED(lane, LANES)
    {
        tally->count[lane] = 0;
        tally->nonzero[lane] = 0;
        clear_moments(tally->moments + lane);
        clear_candidate(tally->extremes + 2 * lane);
        clear_candidate(tally->extremes + 2 * lane + 1);
    }
    clear_digits(digits);
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* Likewise. It leaves the group's sums in digits, and the work-item's extremes in tally. */
INLINE void end_tally(Tally *tally, local digit_t *digits)
{
    FOR_UNROLLED(lane, LANES)
    {
        local digit_t *lane_digits = digits_of_lane(digits, lane);
        add_count(lane_digits, COUNT_AT, tally->count[lane], TOGETHER);
#ifdef NONZERO
        add_count(lane_digits, NONZERO_AT, tally->nonzero[lane], TOGETHER);
#endif
        flush_moments(tally->moments + lane, lane_digits);
    }
    total_digits(digits);
}

INLINE void accumulate(Tally *tally, const Partition *partition, local digit_t *digits)
{
    start_tally(tally, digits);
    Cursor cursor = first_cursor(partition);
    NO_UNROLL while (cursor.block < partition->end_block)
    {
        Block block;
        next_block(&block, &cursor, partition);
        take_block(tally, &block, digits);
    }
    end_tally(tally, digits);
}

#endif
