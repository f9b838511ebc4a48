/* A work-group's counters in local memory, from which histograms and selection are both made.
 *
 * Each has a power of two of copies in neighbouring banks, among which the work-items spread their atomics. A launch
 * has fewer than 2^32 pixels for each image, so none overflows.
 */
#ifndef CLSTAT_ORDER_COUNTERS_H
#define CLSTAT_ORDER_COUNTERS_H

#include "common/total.h"

typedef struct
{
    local uint *all;
    local uint *mine;
    uint copies;
} Counters;

/* Every work-item calls this. It ends with a barrier. */
INLINE Counters cleared_counters(local uint *memory, uint count, uint copies)
{
    FOR_SHARE_OF_GROUP(i, count * copies)
    {
        memory[i] = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const Counters counters = {memory, memory + ((uint)get_local_id(0) & (copies - 1)), copies};
    return counters;
}

INLINE void count_if(const Counters *counters, uint index, bool condition)
{
    if (condition)
    {
#ifdef GPU_SHAPE
        atomic_add(counters->mine + index * counters->copies, 1);
#else
        // The group is one work-item, with one copy.
        ++counters->all[index];
#endif
    }
}

/* After a barrier: what the whole group has counted. */
INLINE uint total_of(const Counters *counters, uint index)
{
    uint total = 0;
    for (uint i = 0; i < counters->copies; ++i)
    {
        // Work-items on different counters start in different banks.
        total += counters->all[index * counters->copies + ((index + i) & (counters->copies - 1))];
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
