/* Ends a pass of selection: narrows each target's range to the bin that holds its rank, writes the range's first value
 * to the record, and leaves the counters zero. One work-group takes one lane. See order/search.h.
 */
#include "common/real.h"
#include "order/search.h"
#include "order/window.h"

// The bins are summed in runs, none of which spans two slots.
#define MAX_RUNS 256

/* The rank at or below a quantile, or at or above it. The product is rounded as NumPy's is. */
static ulong rank_at(ulong count, long quantile, Rounding rounding)
{
    Real position;
    set_to_order(&position, quantile, double_format());
    scale_real(&position, count - 1, 0);
    round_to_double(&position);
    return units_of(&position, 0, rounding);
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

/* may_end_early  rank_count has looked for SAW_LOWER_BITS */
kernel void rank_choose(global ulong *scratch, global const Window *windows, const Pass pass, ulong first_lane,
                        uint may_end_early)
{
    local ulong runs[MAX_RUNS];
    local ulong keys[MAX_TARGETS];

    const ulong lane = first_lane + get_group_id(0);
    const Search search = search_of(scratch, &pass, get_group_id(0));
    global long *record = (global long *)scratch + lane * pass.record_words;
    const bool is_open = pass.is_first ? !pass.only_active || windows[lane].is_active : !*search.is_over;
    const uint bins = is_open ? slots_in(&pass) << pass.bits : 0;
    const uint targets = is_open ? pass.targets : 0;
    const bool saw_nan = is_open && search.counters[bins + SAW_NAN] != 0;
    const bool is_exact = is_open && may_end_early && search.counters[bins + SAW_LOWER_BITS] == 0;

    const uint run_bits = 32 - clz((max(bins, 1u) - 1) / MAX_RUNS);
    FOR_SHARE_OF_GROUP(run, bins >> run_bits)
    {
        ulong sum = 0;
        for (uint i = 0; i < 1u << run_bits; ++i)
        {
            sum += search.counters[(run << run_bits) + i];
        }
        runs[run] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint slot_runs = 1u << (pass.bits - run_bits);
    bool has_no_ranks = false;
    FOR_SHARE_OF_GROUP(target, targets)
    {
        uint slot = 0;
        ulong key = 0;
        ulong rank = 0;
        if (pass.is_first)
        {
            ulong count = 0;
            for (uint run = 0; run < slot_runs; ++run)
            {
                count += runs[run];
            }
            has_no_ranks = count == 0 || saw_nan;
            rank = rank_at(max(count, 1UL), scratch[pass.quantiles_at + target / 2], target % 2 == 0 ? DOWN : UP);
            // Distances come later, and leave what the values have said.
            if (target == 0 && pass.first_pair == 0)
            {
                record[RANKED_COUNT_AT] = count;
                record[RANKED_HAS_NAN_AT] = saw_nan;
            }
        }
        else
        {
            slot = search.slots[target];
            key = search.slot_keys[slot];
            rank = search.ranks[target];
        }

        uint run = 0;
        for (uint i = 0; i < slot_runs - 1; ++i)
        {
            pass_over(runs[slot * slot_runs + i], &rank, &run, i);
        }
        uint bin = 0;
        for (uint i = 0; i < (1u << run_bits) - 1; ++i)
        {
            pass_over(search.counters[((slot * slot_runs + run) << run_bits) + i], &rank, &bin, i);
        }
        keys[target] = key + ((ulong)((run << run_bits) + bin) << pass.shift);
        search.ranks[target] = rank;
        record[RANKED_PAIRS_AT + 2 * pass.first_pair + target] = keys[target] - pass.key_offset;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    FOR_SHARE_OF_GROUP(target, targets)
    {
        uint at_most = 0;
        uint later_equals = 0;
        for (uint other = 0; other < targets; ++other)
        {
            at_most += keys[other] <= keys[target];
            later_equals += keys[other] == keys[target] && other > target;
        }
        search.slots[target] = at_most - 1;
        search.slot_keys[at_most - 1 - later_equals] = keys[target];
    }
    FOR_SHARE_OF_GROUP(i, is_open ? counters_per_lane(&pass) : 0)
    {
        search.counters[i] = 0;
    }
    if (get_local_id(0) == 0)
    {
        *search.is_over = !is_open || has_no_ranks || is_exact;
    }
}
