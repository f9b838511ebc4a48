/* A work-item's exact sums of one lane of floats.
 *
 * Nearby pixels mostly have similar magnitudes. Inside a window of magnitudes, a float is a whole number of units
 * below 2^44, which splits into two limbs of 22 bits; limbs and their products are summed in registers. The window
 * follows the data, and where registers allow, widens by a third limb. A block that fits no window goes
 * to the group's digits value by value. F64 has four limbs, and a window only with sums in doubles.
 *
 * -DSUMS_IN_DOUBLES, -DSUMS_IN_FLOATS  these gather the same sums without integer products; only for one image
 */
#ifndef CLSTAT_STATISTICS_FLOAT_MOMENTS_H
#define CLSTAT_STATISTICS_FLOAT_MOMENTS_H

#include "statistics/float_digits.h"
#include "statistics/float_window.h"

#ifdef SUMS_IN_DOUBLES
#include "statistics/window_in_doubles.h"
#elif defined(SUMS_IN_FLOATS)
#include "statistics/window_in_floats.h"
#elif ELEMENT_BITS != 64
#include "statistics/window_in_limbs.h"
#endif

INLINE void add_summand_to_digits(const Block *block, size_t pixel, uint lane, local digit_t *digits)
{
    const Sample sample = summand_of(block, pixel, lane);
    add_sample_to_digits(digits_of_lane(digits, lane), sample.a, sample.b);
}

// Such a GPU's work-items run in wide warps, each of which takes every branch that one of them does.
#if defined(GPU_SHAPE) && !defined(SHORT_BLOCKS) && LANES == 1 && ELEMENT_BITS != 16
#define MAY_DO_WITHOUT_WINDOW
#endif

INLINE void add_lane_to_digits(const Block *block, uint lane, local digit_t *digits)
{
#if defined(MAY_DO_WITHOUT_WINDOW) && !defined(HAVE_SECOND)
    if (block->pixels == BLOCK_PIXELS && span_of(block, lane).largest < 2 * INFINITY_BITS)
    {
        FOR_EACH_PIXEL(i, block)
        {
            add_finite_to_digits(digits_of_lane(digits, lane), summand_of(block, i, lane).a);
        }
        return;
    }
#endif
    FOR_EACH_PIXEL(i, block)
    {
        add_summand_to_digits(block, i, lane, digits);
    }
}

#if defined(SUMS_IN_DOUBLES) && !defined(GPU_SHAPE) && ELEMENT_BITS != 16
#define SUMS_IN_BANDS
INLINE void add_in_bands(const Block *block, uint lane, local digit_t *digits);
#endif

/* Adds the lanes whose bits are set straight to the group's digits. This uses up the block. */
INLINE void add_misfits(Block *block, uint lanes, local digit_t *digits)
{
    if (lanes != 0)
    {
#ifdef SHORT_BLOCKS
        // A loop keeps the kernel small, and the pixels move since a variable index would put them in memory.
        NO_UNROLL for (uint left = block->pixels; left != 0; --left)
        {
            FOR_UNROLLED(lane, LANES)
            {
                if (lanes >> lane & 1)
                {
                    add_summand_to_digits(block, 0, lane, digits);
                }
            }
            drop_first_pixel(block);
        }
#elif defined(SUMS_IN_BANDS)
        NO_UNROLL for (uint lane = 0; lane < LANES; ++lane)
        {
            if (lanes >> lane & 1)
            {
                add_in_bands(block, lane, digits);
            }
        }
#else
        FOR_UNROLLED(lane, LANES)
        {
            if (lanes >> lane & 1)
            {
                add_lane_to_digits(block, lane, digits);
            }
        }
#endif
    }
}

#if ELEMENT_BITS == 64 && !defined(SUMS_IN_DOUBLES)

INLINE bool add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    return false;
}

INLINE void add_short_block(Moments *moments, Block *block, local digit_t *digits)
{
    add_misfits(block, UINT_MAX, digits);
}

INLINE void flush_moments(Moments *moments, local digit_t *digits)
{
}

#else

INLINE bool is_wide(const Moments *moments)
{
    return MAY_WIDEN && moments->exponents != WINDOW_EXPONENTS;
}

INLINE void flush_part(local digit_t *digits, uint field, part_t part, uint bit)
{
    if (part != 0)
    {
        add_wide(digits, field, (signed_part_t)part, bit, PART_DIGITS, ALONE);
    }
}

INLINE void flush_moments(Moments *moments, local digit_t *digits)
{
    const uint top = moments->top;
    FOR_UNROLLED(i, SUM_PARTS)
    {
#ifdef SUM
        flush_part(digits, SUM_AT, moments->sum[i], BIT_OF_SUM(top, i));
#endif
#ifdef ABS_SUM
        flush_part(digits, ABS_SUM_AT, moments->abs_sum[i], BIT_OF_SUM(top, i));
#endif
    }
#ifdef STDDEV
    FOR_UNROLLED(i, SQUARES_PARTS)
    {
        flush_part(digits, SQUARES_AT, moments->squares[i], BIT_OF_SQUARES(top, i));
    }
#endif
}

/* Moves the window over these exponent fields, if one can hold them. */
INLINE bool move_window(Moments *moments, uint lowest, uint highest, local digit_t *digits)
{
    RARE_BRANCH;
#ifdef MAY_DO_WITHOUT_WINDOW
    const bool stays_wide = is_wide(moments);
#else
    const bool stays_wide = false;
#endif
    const uint extra = MAY_WIDEN && (stays_wide || highest - lowest >= WINDOW_EXPONENTS) ? LIMB_BITS : 0;
    const uint first_top = max(highest + 1, LOWEST_TOP + extra);
    const uint last_top = min(lowest + WINDOW_EXPONENTS + extra, (uint)HIGHEST_TOP);
    moments->failures += first_top > last_top ? 4 : 1;
    if (first_top > last_top)
    {
        return false;
    }
    flush_moments(moments, digits);
    // Later values will be a little larger, or far smaller. A wide window keeps what it can of where it has been.
    const uint room = min((last_top - first_top + 1) / 2, HEADROOM);
    const uint top = stays_wide ? clamp(moments->top, first_top + room / 2, last_top - room / 2) : first_top + room;
    open_window(moments, top, WINDOW_EXPONENTS + extra);
    return true;
}

#ifdef SUMS_IN_BANDS
#include "statistics/float_bands.h"
#endif

/* Whether the window holds the block, if need be after moving. */
INLINE bool fit_window(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
    const Span span = span_of(block, lane);
    const bool fits = !is_outside(span, moments->top, MAY_WIDEN ? moments->exponents : WINDOW_EXPONENTS);
#if ELEMENT_BITS == 16
    return fits;
#else
    return fits || move_window(moments, (span.below_smallest + 1) >> SPAN_SHIFT, span.largest >> SPAN_SHIFT, digits);
#endif
}

#define MOST_FAILURES 12
#define BLOCKS_WITHOUT_WINDOW 128

/* Where a window has to move for most blocks, the work-items of a warp would each wait for all the others' moves. */
INLINE bool does_without_window(Moments *moments)
{
#ifdef MAY_DO_WITHOUT_WINDOW
    if (moments->failures >= MOST_FAILURES)
    {
        moments->failures = (moments->failures + 1) % (MOST_FAILURES + BLOCKS_WITHOUT_WINDOW);
        return true;
    }
#endif
    return false;
}

/* False if no window holds the block, which is then left to add_misfits(). */
INLINE bool add_moments(Moments *moments, const Block *block, uint lane, local digit_t *digits)
{
#if defined(SUMS_IN_DOUBLES) && ELEMENT_BITS == 16
    // Looking first would keep the whole block in registers as floats.
    return add_block_to_window(moments, block, lane, false);
#else
#if defined(SUMS_IN_DOUBLES) && !defined(GPU_SHAPE)
    // Memory would lie idle in one of two loops over the block.
    if (!is_wide(moments) && add_block_to_window(moments, block, lane, false))
    {
        return true;
    }
#endif
    if (does_without_window(moments) || !fit_window(moments, block, lane, digits))
    {
        return false;
    }
    if (is_wide(moments))
    {
        add_block_to_window(moments, block, lane, true);
    }
    else
    {
        add_block_to_window(moments, block, lane, false);
    }
    return true;
#endif
}

/* Adds all lanes. Mostly each fits its narrow window as that lies, which then takes one branch for them all. */
INLINE void add_short_block(Moments *moments, Block *block, local digit_t *digits)
{
    bool outside = false;
    FOR_UNROLLED(lane, LANES)
    {
        outside |= is_wide(moments + lane) | is_outside(span_of(block, lane), moments[lane].top, WINDOW_EXPONENTS);
    }
    if (!outside)
    {
        FOR_UNROLLED(lane, LANES)
        {
            add_block_to_window(moments + lane, block, lane, false);
        }
    }
    else
    {
        uint misfits = 0;
        FOR_UNROLLED(lane, LANES)
        {
            misfits |= add_moments(moments + lane, block, lane, digits_of_lane(digits, lane)) ? 0 : 1 << lane;
        }
        add_misfits(block, misfits, digits);
    }
}

#endif

#endif
