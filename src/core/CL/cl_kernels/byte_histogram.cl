/* What the Arm Compute Library's functions make of the 256 counts of a U8 image. */
#include "common/helpers.h"
#include "shared/order.h"

/* One work-group fills all bins, and leaves the counts zero. Value v is in bin (v - offset) * bins / range. */
kernel void fill_distribution(global ulong *counts, uint bins, int offset, uint range, global uint *distribution)
{
    FOR_SHARE_OF_GROUP(bin, bins)
    {
        const long first = offset + (long)(((ulong)bin * range + bins - 1) / bins);
        const long end = (long)((bin + 1UL) * range);
        ulong total = 0;
        for (long value = max(first, 0L); value < BYTE_VALUES && (value - offset) * bins < end; ++value)
        {
            total += counts[value];
        }
        distribution[bin] = min(total, (ulong)UINT_MAX);
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    FOR_SHARE_OF_GROUP(value, BYTE_VALUES)
    {
        counts[value] = 0;
    }
}

/* One work-item takes one value, and finds the level that it becomes. A flat image stays as it is. */
kernel void equalizing_table(global const ulong *counts, global uchar *table)
{
    const uint value = get_global_id(0);
    if (value < BYTE_VALUES)
    {
        ulong of_darkest = 0;
        ulong up_to_value = 0;
        ulong all = 0;
        for (uint i = 0; i < BYTE_VALUES; ++i)
        {
            of_darkest = of_darkest == 0 ? counts[i] : of_darkest;
            up_to_value += i <= value ? counts[i] : 0;
            all += counts[i];
        }
        const ulong brighter = all - of_darkest;
        table[value] = brighter == 0 ? value : (sub_sat(up_to_value, of_darkest) * 510 + brighter) / (2 * brighter);
    }
}
