/* A work-group's counters in local memory, from which histograms and selection are both made.
 *
 * -DCOUNTER_COPIES   each may have a power of two of copies in neighbouring banks, among which the work-items spread
 *                    their atomics. A CPU's copies are separate tables that take values in turn, so that equal
 *                    neighbours do not wait for each other.
 * -DGLOBAL_COUNTERS  a GPU's group keeps none, and counts straight into the totals in global memory
 *
 * A launch has fewer than 2^32 pixels for each image, so no counter overflows.
 */
#ifndef CLSTAT_ORDER_COUNTERS_H
#define CLSTAT_ORDER_COUNTERS_H

#include "common/total.h"
#include "statistics/block.h"

// Mesa unrolls no loop that holds another, such as a binary search.
#if defined(GPU_SHAPE) && defined(MESA_COMPILER)
#define SEARCHES_STAY_ROLLED
#endif

/* sample_of(), of a pixel that is no constant. As an index it would put a GPU's block in memory. */
INLINE Sample any_sample_of(const Block *block, uint pixel, uint channel)
{
    Sample picked = {0, 0, false};
    uint selected = 0;
    FOR_EACH_PIXEL(i, block)
    {
        const Sample sample = sample_of(block, i, channel);
        picked.a = (uint)i == pixel ? sample.a : picked.a;
        selected = (uint)i == pixel ? sample.selected : selected;
    }
    picked.selected = selected != 0;
    return picked;
}

// For a loop over the pixels that holds a search.
#ifdef SEARCHES_STAY_ROLLED
#define pick_sample any_sample_of
#else
#define pick_sample sample_of
#endif

#define CPU_TABLES 4

typedef struct
{
    local uint *all;
    local uint *mine;
#ifdef GLOBAL_COUNTERS
    global ulong *totals;
#endif
#ifndef GPU_SHAPE
    local uint *in_turn[CPU_TABLES];
    uint count;
#endif
    uint copies;
} Counters;

/* Every work-item calls this. It ends with a barrier. */
INLINE void clear_counters(Counters *counters, local uint *memory, uint count, uint copies)
{
#ifndef COUNTER_COPIES
    copies = 1;
#endif
    FOR_SHARE_OF_GROUP(i, count * copies)
    {
        memory[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    counters->all = memory;
    counters->mine = memory + ((uint)get_local_id(0) & (copies - 1));
    counters->copies = copies;
#ifndef GPU_SHAPE
    counters->count = count;
    FOR_UNROLLED(i, CPU_TABLES)
    {
        counters->in_turn[i] = memory + (i & (copies - 1)) * count;
    }
#endif
}

INLINE void count_if(const Counters *counters, uint index, bool condition)
{
    if (condition)
    {
#ifdef GLOBAL_COUNTERS
        add_to_total(counters->totals + index, 1);
#elif defined(GPU_SHAPE)
        atomic_add(counters->mine + index * counters->copies, 1);
#else
        // The group is one work-item.
        ++counters->all[index];
#endif
    }
}

/* Adds an amount to the counter at an index, on a CPU, for each i below the end. */
#define COUNT_IN_TURN(counters, i, end, index, amount)                                                                 \
    {                                                                                                                  \
        size_t i = 0;                                                                                                  \
        NO_UNROLL for (const size_t last = (end) & -(2 * CPU_TABLES); i != last;)                                      \
        {                                                                                                              \
            UNROLL for (uint turn = 0; turn < 2 * CPU_TABLES; ++turn, ++i)                                             \
            {                                                                                                          \
                (counters)->in_turn[turn % CPU_TABLES][index] += (amount);                                             \
            }                                                                                                          \
        }                                                                                                              \
        NO_UNROLL for (; i < (end); ++i)                                                                               \
        {                                                                                                              \
            (counters)->all[index] += (amount);                                                                        \
        }                                                                                                              \
    }

/* What a block's pixels add to the counters. A GPU counts each at once. A CPU lists them all first, which its compiler
 * can do in vectors, and then counts without a branch to mispredict.
 */
typedef struct
{
#ifdef GPU_SHAPE
    uint unused;
#else
    uint indices[BLOCK_PIXELS];
#endif
} PendingCounts;

#define NO_COUNTER UINT_MAX

INLINE void add_pending(PendingCounts *pending, size_t pixel, const Counters *counters, uint index, bool condition)
{
#ifdef GPU_SHAPE
    count_if(counters, index, condition);
#else
    pending->indices[pixel] = condition ? index : NO_COUNTER;
#endif
}

/* Each of the pixels must have had its add_pending(). */
INLINE void count_pending(PendingCounts *pending, uint pixels, const Counters *counters)
{
#ifndef GPU_SHAPE
    size_t count = 0;
    for (size_t i = 0; i < pixels; ++i)
    {
        count += pending->indices[i] != NO_COUNTER ? 1 : 0;
    }
    if (count != pixels)
    {
        for (size_t i = 0, kept = 0; kept < count; ++i)
        {
            const uint index = pending->indices[i];
            pending->indices[kept] = index;
            kept += index != NO_COUNTER ? 1 : 0;
        }
    }
    COUNT_IN_TURN(counters, i, count, pending->indices[i], 1)
#endif
}

/* After a barrier: what the whole group has counted. */
INLINE uint total_of(const Counters *counters, uint index)
{
    uint total = 0;
    for (uint i = 0; i < counters->copies; ++i)
    {
#ifdef GPU_SHAPE
        // Work-items on different counters start in different banks.
        total += counters->all[index * counters->copies + ((index + i) & (counters->copies - 1))];
#else
        total += counters->all[i * counters->count + index];
#endif
    }
    return total;
}

/* Every work-item calls this, to add the group's counters to as many totals. */
INLINE void publish_counters(const Counters *counters, uint count, global ulong *totals)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(i, count)
    {
        const uint total = total_of(counters, i);
        if (total != 0)
        {
            add_to_total(totals + i, total);
        }
    }
}

#endif
