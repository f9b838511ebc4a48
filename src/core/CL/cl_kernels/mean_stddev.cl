/* The sum of a U8 image, and with -DSTDDEV that of its squares, each added to a 64-bit total of the caller's.
 *
 * It takes the options of statistics.cl.
 */
#include "statistics/accumulate.h"

INLINE void add_to_total(global ulong *total, ulong amount)
{
#ifdef INT64_ATOMICS
    atom_add(total, amount);
#else
    // Whoever makes the low half wrap adds the carry. The halves agree once the kernel has finished.
    global uint *halves = (global uint *)total;
    const uint before = atomic_add(halves, (uint)amount);
    atomic_add(halves + 1, (uint)((amount + before) >> 32));
#endif
}

kernel void mean_stddev_accumulate(global const uchar *restrict input, global const uchar *restrict second,
                                   global const uchar *restrict mask, const Job job, global ulong *global_sum,
                                   global ulong *global_sum_squared)
{
    local digit_t digits[GROUP_DIGITS];

    const Share share = share_of_group(input, second, mask, &job);
    Tally tally;
    accumulate(&tally, &share, digits);

    if (get_local_id(0) == 0)
    {
        add_to_total(global_sum, word_of_group(digits, ABS_SUM_AT));
#ifdef STDDEV
        add_to_total(global_sum_squared, word_of_group(digits, SQUARES_AT));
#endif
    }
}
