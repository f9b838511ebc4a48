/* The sum of a U8 image, and with -DSTDDEV that of its squares, each added to a 64-bit total of the caller's.
 *
 * It takes the options of statistics.cl.
 */
#include "common/total.h"
#include "statistics/accumulate.h"

kernel void mean_stddev_accumulate(global const uchar *restrict input, global const uchar *restrict second,
                                   global const uchar *restrict mask, const Job job, global ulong *global_sum,
                                   global ulong *global_sum_squared)
{
    local digit_t digits[GROUP_DIGITS];

    const Partition partition = partition_of_group(input, second, mask, &job);
    Tally tally;
    accumulate(&tally, &partition, digits);

    if (get_local_id(0) == 0)
    {
        add_to_total(global_sum, word_of_group(digits, ABS_SUM_AT));
#ifdef STDDEV
        add_to_total(global_sum_squared, word_of_group(digits, SQUARES_AT));
#endif
    }
}
