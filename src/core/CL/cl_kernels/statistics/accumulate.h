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
    Entry extremes[2 * LANES];
} Tally;

INLINE uint count_selected(const Block *block, uint lane)
{
#if defined(HAVE_MASK) || defined(HAVE_IGNORED) || defined(IGNORE_NAN) || defined(HAVE_RANGE) ||                       \
    defined(OMIT_NON_FINITE)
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
    uint count = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, lane);
        count += sample.selected & is_nonzero(sample);
    }
    return count;
}

INLINE void add_block(Tally *tally, const Block *block, local digit_t *digits)
{
    UNROLL for (uint lane = 0; lane < LANES; ++lane)
    {
        const uint count = count_selected(block, lane);
        tally->count[lane] += count;
#ifdef NONZERO
        tally->nonzero[lane] += count_nonzero(block, lane);
#endif
#ifdef EXTREMA
        add_extrema(tally->extremes + 2 * lane, block, lane, count != 0);
#endif
#if defined(SUM) || defined(ABS_SUM) || defined(STDDEV)
        add_moments(tally->moments + lane, block, lane, digits_of_lane(digits, lane));
#endif
    }
}

/* Every work-item calls this. It leaves the group's sums in digits, and the work-item's extremes in tally. */
INLINE void accumulate(Tally *tally, const Share *share, local digit_t *digits)
{
    UNROLL for (uint lane = 0; lane < LANES; ++lane)
    {
        tally->count[lane] = 0;
        tally->nonzero[lane] = 0;
        tally->moments[lane] = no_moments();
        tally->extremes[2 * lane] = no_entry();
        tally->extremes[2 * lane + 1] = no_entry();
    }
    clear_digits(digits);
    barrier(CLK_LOCAL_MEM_FENCE);

    NO_UNROLL for (Cursor cursor = first_cursor(share); cursor.block < share->end_block; advance(&cursor, share))
    {
        Block block;
        load_block(&block, share, &cursor);
#if defined(GPU_SHAPE) && ELEMENT_BITS <= 16
        // Small elements leave no time to test each against the row's end, so whole blocks get code of their own.
        if (block.pixels == BLOCK_PIXELS)
        {
            block.pixels = BLOCK_PIXELS;
            add_block(tally, &block, digits);
            continue;
        }
#endif
        add_block(tally, &block, digits);
    }

    UNROLL for (uint lane = 0; lane < LANES; ++lane)
    {
        local digit_t *lane_digits = digits_of_lane(digits, lane);
        add_count(lane_digits, COUNT_AT, tally->count[lane]);
#ifdef NONZERO
        add_count(lane_digits, NONZERO_AT, tally->nonzero[lane]);
#endif
        flush_moments(tally->moments + lane, lane_digits);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

#endif
