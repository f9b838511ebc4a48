/* The one pass over the pixels that fills a shortlist. See shared/shortlist.h.
 *
 * A work-item gathers what is to be listed in a stage of its own, and moves it to the list when that may not hold
 * another block.
 *
 * -DBRACKETS      their number, which may be 0
 * -DSTAGE_PIXELS  the length of a stage
 *
 * It takes the options of statistics/block.h, and for clipping those of statistics/accumulate.h, with -DHAVE_RANGE.
 */
#include "order/flags.h"
#include "order/listed.h"
#include "shared/order.h"
#include "statistics/accumulate.h"

#define COUNTED_ZONES (ZONES_PER_BRACKET * BRACKETS + 1)

typedef struct
{
    order_t brackets[BRACKETS + 1][2];
    order_t core[2];
    uint cumulative[COUNTED_ZONES];
    number_t largest;
    local element_t *stage; // the stages of a group interleave
    uint staged;            // times their number
    bool has_room;
} Sieve;

#ifdef GPU_SHAPE
#define STAGES ((uint)get_local_size(0))
#else
#define STAGES 1
#endif

INLINE bool is_in_core(order_t order, const Sieve *sieve)
{
#ifdef HAVE_SUMS
    return (order >= sieve->core[0]) & (order <= sieve->core[1]);
#else
    return true;
#endif
}

/* Counts a sample, and returns whether it is to be listed. */
INLINE bool sift(Sieve *sieve, Sample sample)
{
    const order_t order = order_of(sample.a);
    const bool in_core = is_in_core(order, sieve);
    const bool counts = sample.selected & in_core;
    bool is_listed = !in_core;
    FOR_UNROLLED(i, BRACKETS)
    {
        const bool is_up_to_lower = order <= sieve->brackets[i][0];
        const bool is_below_upper = order < sieve->brackets[i][1];
        sieve->cumulative[ZONES_PER_BRACKET * i] += counts & (order < sieve->brackets[i][0]);
        sieve->cumulative[ZONES_PER_BRACKET * i + 1] += counts & is_up_to_lower;
        sieve->cumulative[ZONES_PER_BRACKET * i + 2] += counts & is_below_upper;
        sieve->cumulative[ZONES_PER_BRACKET * i + 3] += counts & (order <= sieve->brackets[i][1]);
        is_listed |= !is_up_to_lower & is_below_upper;
    }
#ifndef HAVE_SUMS
    sieve->cumulative[COUNTED_ZONES - 1] += counts;
#endif
#if defined(IS_FLOAT) && !defined(HAVE_RANGE) && !defined(OMIT_NON_FINITE)
    const number_t magnitude = sample.selected ? magnitude_of(sample.a) : 0;
    sieve->largest = magnitude > sieve->largest ? magnitude : sieve->largest;
#endif
    return sample.selected & is_listed;
}

INLINE void add_to_stage(Sieve *sieve, number_t x)
{
    sieve->stage[sieve->staged] = (element_t)x;
    sieve->staged += STAGES;
}

INLINE void sift_block(Sieve *sieve, const Block *block)
{
#ifdef GPU_SHAPE
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, 0);
        if (sift(sieve, sample))
        {
            add_to_stage(sieve, sample.a);
        }
    }
#else
    Flags flags;
    FOR_EACH_PIXEL(i, block)
    {
        flags.bytes[i] = sift(sieve, sample_of(block, i, 0));
    }
    FOR_EACH_FLAGGED(i, &flags, block->pixels)
    {
        add_to_stage(sieve, sample_of(block, i, 0).a);
    }
#endif
}

INLINE void empty_stage(Sieve *sieve, global Shortlist *list, global element_t *values)
{
    uint tails = 0;
#ifdef HAVE_SUMS
    NO_UNROLL for (uint i = 0; i < sieve->staged; i += STAGES)
    {
        tails += !is_in_core(order_of(number_of(sieve->stage[i])), sieve);
    }
#endif
    const uint insides = sieve->staged / STAGES - tails;
    const uint sublist = (uint)get_group_id(0) % list->sublists;
    const uint earlier_tails = tails != 0 ? atomic_add(&list->lengths[sublist].tails, tails) : 0;
    const uint earlier_insides = insides != 0 ? atomic_add(&list->lengths[sublist].insides, insides) : 0;
    sieve->has_room =
        earlier_tails + tails <= list->tail_capacity && earlier_insides + insides <= list->inside_capacity;

    uint last_tail = middle_of_sublist(list, sublist) - earlier_tails;
    uint next_inside = middle_of_sublist(list, sublist) + earlier_insides;
    NO_UNROLL for (uint i = 0; i < (sieve->has_room ? sieve->staged : 0); i += STAGES)
    {
        const element_t element = sieve->stage[i];
        const bool is_inside = is_in_core(order_of(number_of(element)), sieve);
        last_tail -= !is_inside;
        values[is_inside ? next_inside : last_tail] = element;
        next_inside += is_inside;
    }
    sieve->staged = 0;
}

INLINE void start_sieve(Sieve *sieve, global const Shortlist *list, local element_t *stages)
{
    FOR_UNROLLED(side, 2)
    {
        FOR_UNROLLED(i, BRACKETS)
        {
            sieve->brackets[i][side] = list->brackets[i][side];
        }
        sieve->core[side] = list->core[side];
    }
    FOR_UNROLLED(i, COUNTED_ZONES)
    {
        sieve->cumulative[i] = 0;
    }
    sieve->largest = 0;
    sieve->stage = stages + get_local_id(0);
    sieve->staged = 0;
    sieve->has_room = true;
}

kernel void shortlist_collect(global const uchar *restrict input, global const uchar *restrict second,
                              global const uchar *restrict mask, const Job job, const SetChunk chunk,
                              global Shortlist *list, global element_t *values, local element_t *stages)
{
    local int cumulative[COUNTED_ZONES];
    FOR_SHARE_OF_GROUP(i, COUNTED_ZONES)
    {
        cumulative[i] = 0;
    }
    const Partition partition = partition_of_group(input, second, mask, &job);
    Sieve sieve;
    start_sieve(&sieve, list, stages);
#ifdef HAVE_SUMS
    local digit_t digits[GROUP_DIGITS];
    Tally tally;
    start_tally(&tally, digits);
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    // A list that has overflowed is of no use, so the work-item stops.
    Cursor cursor = first_cursor(&partition);
    bool goes_on = cursor.block < partition.end_block && list->last_round != 0;
    NO_UNROLL while (goes_on)
    {
        Block block;
        next_block(&block, &cursor, &partition);
#if defined(GPU_SHAPE) && !defined(SHORT_BLOCKS)
        // Whole blocks get code of their own, which does not test each pixel against the row's end.
        if (block.pixels == BLOCK_PIXELS)
        {
            block.pixels = BLOCK_PIXELS;
            sift_block(&sieve, &block);
        }
        else
#endif
        {
            sift_block(&sieve, &block);
        }
#ifdef HAVE_SUMS
        block.filters[0].lower = sieve.core[0];
        block.filters[0].upper = sieve.core[1];
        take_block(&tally, &block, digits);
#endif
        goes_on = cursor.block < partition.end_block;
        if (!goes_on || sieve.staged > (STAGE_PIXELS - BLOCK_PIXELS) * STAGES)
        {
            RARE_BRANCH;
            empty_stage(&sieve, list, values);
            goes_on &= sieve.has_room;
        }
    }

    if (!sieve.has_room)
    {
        atomic_or(&list->has_overflowed, 1);
    }
#ifdef IS_FLOAT
    if (is_nan(sieve.largest))
    {
        atomic_or(&list->has_nan, 1);
    }
#endif
#ifdef HAVE_SUMS
    sieve.cumulative[COUNTED_ZONES - 1] = tally.count[0];
#endif
    FOR_UNROLLED(i, COUNTED_ZONES)
    {
        add_together(cumulative + i, sieve.cumulative[i]);
    }
#ifdef HAVE_SUMS
    end_tally(&tally, digits);
    publish_sums(core_sums_of(list), digits);
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    FOR_SHARE_OF_GROUP(i, COUNTED_ZONES)
    {
        add_to_total(&list->zones[i].cumulative, (uint)cumulative[i]);
    }
}
