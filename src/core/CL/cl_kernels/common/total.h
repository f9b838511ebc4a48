/* 64-bit totals in global memory, which any work-item may add to.
 *
 * -DINT64_ATOMICS  the device can add all 64 bits at once
 */
#ifndef CLSTAT_TOTAL_H
#define CLSTAT_TOTAL_H

#include "common/helpers.h"

#ifdef INT64_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

INLINE void add_to_total(global ulong *total, ulong amount)
{
#ifdef INT64_ATOMICS
    atom_add(total, amount);
#else
    // Whoever makes the low half wrap adds the carry. The halves agree once the kernel has finished.
    global uint *halves = (global uint *)total;
    const uint before = atomic_add(halves, (uint)amount);
    const uint high = (uint)((amount + before) >> 32);
    if (high != 0)
    {
        atomic_add(halves + 1, high);
    }
#endif
}

#endif
