/* Radix selection: a search for values of given ranks, which finds a few more of their leading bits in each pass.
 *
 * A key is an unsigned number that sorts as the values do. Each target, one rank, has a range of keys that holds it. A
 * pass cuts each range into bins by the next digit of the keys, and counts the keys in them. narrow_search() then
 * narrows each range to one bin. A slot is one range's bins. Slots are in ascending order, and targets that share a
 * range use the last of their slots.
 */
#ifndef CLSTAT_ORDER_SEARCH_H
#define CLSTAT_ORDER_SEARCH_H

#include "order/listed.h"
#include "order/ranked.h"

/* Sets are numbered through the chunk. */
INLINE global RankTarget *search_of(global RankTarget *searches, const RankPassParameters *pass, uint set, uint copy,
                                    uint channel)
{
    return searches + ((set * pass->search_copies + copy) * pass->channels + channel) * pass->targets;
}

/* Lanes are numbered through the chunk. */
INLINE global ulong *counters_of(global ulong *counters, const RadixDigit *digit, uint lane)
{
    return counters + digit->counters_at + lane * digit->counters_per_lane;
}

/* The rank at or below a quantile, which is the order of a double, or the rank at or above it. The quantile's product
 * with count - 1 is rounded to a double first, as NumPy's is.
 */
INLINE ulong rank_at(ulong count, long quantile, bool is_above)
{
    const int scale = max((int)(quantile >> 52), 1) - 1;
    const ulong significand = quantile - ((long)scale << 52);
    const ulong a = significand << clz(significand);
    const ulong b = (count - 1) << clz(count - 1);
    const ulong product = mul_hi(a, b) | (a * b != 0);
    const int dropped = product >> 63 != 0 ? 11 : 10;
    const ulong rounded = (product >> dropped) + (product << (64 - dropped) > (1UL << 63) - (product >> dropped & 1));
    const int fraction_bits = min(1074 - scale + (int)(clz(significand) + clz(count - 1)) - 64 - dropped, 63);
    return (rounded + (is_above ? (1UL << fraction_bits) - 1 : 0)) >> fraction_bits;
}

/* Takes a count off the rank, if the rank lies beyond it and all before it. Loops over this have no branch, so their
 * loads are in flight together.
 */
INLINE void pass_over(ulong count, ulong *rank, uint *passed, uint index)
{
    const bool is_beyond = (*passed == index) & (*rank >= count);
    *rank -= is_beyond ? count : 0;
    *passed += is_beyond;
}

/* Every work-item calls this, to narrow one lane's ranges to the bins of a digit that hold their ranks. A search that
 * is not open stays as it is, and its counts are not read.
 *
 * record  the lane's, which receives the first value of each range; or null
 */
INLINE void narrow_search(global RankTarget *search, bool is_open, global const ulong *counts, const RadixDigit *digit,
                          const RankPassParameters *pass, global const long *quantiles, global long *record,
                          local NarrowingMemory *memory)
{
    const uint bins = is_open ? digit->counters_per_lane - FLAG_COUNTERS : 0;
    const uint targets = is_open ? pass->targets : 0;
    const bool saw_nan = is_open && counts[bins + SAW_NAN] != 0;
    bool is_over = is_open && pass->may_end_early && counts[bins + SAW_LOWER_BITS] == 0;

    // The bins are summed in segments, none of which spans two slots.
    const uint segment_bits = 32 - clz((max(bins, 1u) - 1) / MAX_BIN_SEGMENTS);
    FOR_SHARE_OF_GROUP(segment, bins >> segment_bits)
    {
        ulong sum = 0;
        for (uint i = 0; i < 1u << segment_bits; ++i)
        {
            sum += counts[(segment << segment_bits) + i];
        }
        memory->segment_sums[segment] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint slot_segments = 1u << (digit->bits - segment_bits);
    FOR_SHARE_OF_GROUP(target, targets)
    {
        uint slot = 0;
        ulong key = 0;
        ulong rank = 0;
        if (digit->is_first)
        {
            ulong count = 0;
            for (uint segment = 0; segment < slot_segments; ++segment)
            {
                count += memory->segment_sums[segment];
            }
            is_over |= count == 0 || saw_nan;
            rank = rank_at(max(count, 1UL), quantiles[pass->first_quantile + target / 2], target % 2 != 0);
            // Distances come later, and leave what the values have said.
            if (record != 0 && target == 0 && pass->first_pair == 0)
            {
                record[RANKED_COUNT_AT] = count;
                record[RANKED_HAS_NAN_AT] = saw_nan;
            }
        }
        else
        {
            slot = search[target].slot;
            key = search[slot].slot_key;
            rank = search[target].rank;
        }

        uint segment = 0;
        for (uint i = 0; i < slot_segments - 1; ++i)
        {
            pass_over(memory->segment_sums[slot * slot_segments + i], &rank, &segment, i);
        }
        uint bin = 0;
        for (uint i = 0; i < (1u << segment_bits) - 1; ++i)
        {
            pass_over(counts[((slot * slot_segments + segment) << segment_bits) + i], &rank, &bin, i);
        }
        key += (ulong)((segment << segment_bits) + bin) << digit->shift;
        memory->keys[target] = key;
        search[target].rank = rank;
        if (record != 0)
        {
            record[RANKED_PAIRS_AT + 2 * pass->first_pair + target] = key - pass->key_offset;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_SHARE_OF_GROUP(target, targets)
    {
        const ulong key = memory->keys[target];
        uint at_most = 0;
        uint later_equals = 0;
        for (uint other = 0; other < targets; ++other)
        {
            at_most += memory->keys[other] <= key;
            later_equals += memory->keys[other] == key && other > target;
        }
        search[target].slot = at_most - 1;
        search[target].is_over = is_over;
        search[at_most - 1 - later_equals].slot_key = key;
    }
}

/* Whether a lane is searched in this round. */
INLINE bool is_search_due(const RankPassParameters *pass, global const ClipWindow *window, global const Shortlist *list)
{
    return pass->is_retry ? list->last_round == pass->round - 1 : !pass->only_active || window->is_active;
}

/* Whether a search has bits left to find, before it is narrowed by this digit. */
INLINE bool has_bits_left(global const RankTarget *search, const RadixDigit *digit)
{
    return digit->is_first || !search->is_over;
}

#endif
