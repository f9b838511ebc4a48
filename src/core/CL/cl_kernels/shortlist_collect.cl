/* The one pass over the pixels that fills a shortlist. See shared/shortlist.h.
 *
 * A work-item gathers what is to be listed in a stage of its own, and moves it to the list when that may not hold
 * another block. The loop over the pixels only counts the values below each bracket, and stages a bracket's ends with
 * its inside. The counts of the other zones are made up from the stage.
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

#if ELEMENT_BITS == 64
typedef ulong offset_t;
#else
typedef uint offset_t;
#endif

typedef struct
{
    order_t brackets[BRACKETS + 1][2];
    order_t core[2];
    ticks_t below[BRACKETS + 1]; // in the core or not
    ticks_t in_core;
    number_t largest;
    local element_t *stage; // the stages of a group interleave
    uint staged;            // times their number
    uint blocks_to_wait;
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

/* Counts a sample, and returns whether it is to be staged. */
INLINE bool sift(Sieve *sieve, Sample sample)
{
    const order_t order = order_of(sample.a);
    bool is_listed = !is_in_core(order, sieve);
    FOR_UNROLLED(i, BRACKETS)
    {
        const order_t lower = sieve->brackets[i][0];
        tick_if(&sieve->below[i], sample.selected & (order < lower));
        is_listed |= (offset_t)order - (offset_t)lower <= (offset_t)sieve->brackets[i][1] - (offset_t)lower;
    }
    tick_if(&sieve->in_core, sample.selected & is_in_core(order, sieve));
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

/* A GPU's block is left with zeros outside the core. */
INLINE void sift_block(Sieve *sieve, Block *block)
{
#ifdef GPU_SHAPE
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, 0);
        if (sift(sieve, sample))
        {
            add_to_stage(sieve, sample.a);
        }
        // A GPU has no room to keep the outcomes of so many comparisons.
        const uint kept = is_in_core(order_of(sample.a), sieve) ? UINT_MAX : ~(uint)(element_t)-1;
        FOR_UNROLLED(word, (ELEMENT_BYTES + 3) / 4)
        {
            block->input[i * ELEMENT_BYTES / 4 + word] &= rotate(kept, (uint)i * ELEMENT_BITS % 32);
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

INLINE bool is_at_an_end(order_t order, const Sieve *sieve)
{
    bool is_at_end = false;
    FOR_UNROLLED(i, BRACKETS)
    {
        is_at_end |= (order == sieve->brackets[i][0]) | (order == sieve->brackets[i][1]);
    }
    return is_at_end;
}

/* Adds to the group's counts of the zones, and drops the ends of brackets. Returns how many of the rest are tails. */
INLINE uint count_stage(Sieve *sieve, local int *cumulative)
{
    ticks_t inside[BRACKETS + 1][ZONES_PER_BRACKET - 1] = {{0}};
    uint low_tails = 0;
    uint tails = 0;
    uint kept = 0;
    NO_UNROLL for (uint at = 0; at < sieve->staged; at += STAGES)
    {
        const element_t element = sieve->stage[at];
        const order_t order = order_of(number_of(element));
        FOR_UNROLLED(i, BRACKETS)
        {
            const bool has_reached = order >= sieve->brackets[i][0];
            tick_if(&inside[i][0], order == sieve->brackets[i][0]);
            tick_if(&inside[i][1], has_reached & (order < sieve->brackets[i][1]));
            tick_if(&inside[i][2], has_reached & (order <= sieve->brackets[i][1]));
        }
        low_tails += !is_in_core(order, sieve) & (order < sieve->core[0]);
        tails += !is_in_core(order, sieve);
        sieve->stage[kept] = element;
        kept += is_at_an_end(order, sieve) ? 0 : STAGES;
    }
    sieve->staged = kept;
    FOR_UNROLLED(i, BRACKETS)
    {
        sieve->below[i] -= low_tails;
        FOR_UNROLLED(zone, ZONES_PER_BRACKET - 1)
        {
            if (inside[i][zone] != 0)
            {
                atomic_add(cumulative + ZONES_PER_BRACKET * i + 1 + zone, (int)inside[i][zone]);
            }
        }
    }
    return tails;
}

#define SPARE_PIXELS (STAGE_PIXELS - BLOCK_PIXELS)

INLINE uint blocks_to_half_fill(global const Shortlist *list)
{
    return list->values_per_listed * SPARE_PIXELS / 2 / BLOCK_PIXELS + 1;
}

/* A warp takes as long to empty one stage as to empty them all. So its work-items vote, or keep to one schedule. */
INLINE bool is_time_to_empty(Sieve *sieve, global const Shortlist *list)
{
    uint is_time = sieve->staged > SPARE_PIXELS * STAGES;
#ifdef INLINE_PTX
    __asm__ volatile("{ .reg .pred p; .reg .b32 m; activemask.b32 m; setp.ne.u32 p, %0, 0; vote.sync.any.pred p, p, m;"
                     "selp.u32 %0, 1, 0, p; }"
                     : "+r"(is_time));
#elif defined(GPU_SHAPE)
    if (--sieve->blocks_to_wait == 0)
    {
        RARE_BRANCH;
        sieve->blocks_to_wait = blocks_to_half_fill(list);
        is_time = true;
    }
#endif
    return is_time != 0;
}

INLINE void empty_stage(Sieve *sieve, local int *cumulative, global Shortlist *list, global element_t *values)
{
    const uint tails = count_stage(sieve, cumulative);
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
    FOR_UNROLLED(i, BRACKETS)
    {
        sieve->below[i] = 0;
    }
    sieve->in_core = 0;
    sieve->largest = 0;
    sieve->stage = stages + get_local_id(0);
    sieve->staged = 0;
    sieve->blocks_to_wait = blocks_to_half_fill(list);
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
#ifdef GPU_SHAPE
        block.filters[0].lower = LOWEST_RANK;
        block.filters[0].upper = HIGHEST_RANK;
#else
        block.filters[0].lower = sieve.core[0];
        block.filters[0].upper = sieve.core[1];
#endif
        take_block(&tally, &block, digits);
#endif
        goes_on = cursor.block < partition.end_block;
        if (is_time_to_empty(&sieve, list) || !goes_on)
        {
            RARE_BRANCH;
            empty_stage(&sieve, cumulative, list, values);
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
    tally.count[0] = sieve.in_core;
#endif
    add_together(cumulative + COUNTED_ZONES - 1, (uint)sieve.in_core);
    FOR_UNROLLED(i, BRACKETS)
    {
        add_together(cumulative + ZONES_PER_BRACKET * i, (uint)sieve.below[i]);
    }
#ifdef HAVE_SUMS
    end_tally(&tally, digits);
    publish_sums(core_sums_of(list), digits);
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
    FOR_SHARE_OF_GROUP(i, COUNTED_ZONES)
    {
        const uint below = i % ZONES_PER_BRACKET != 0 ? cumulative[i - i % ZONES_PER_BRACKET] : 0;
        add_to_total(&list->zones[i].cumulative, below + (uint)cumulative[i]);
    }
}
