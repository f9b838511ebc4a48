/* Puts each frame's median into the chosen members of its correction. A work-item takes one channel of one frame.
 *
 * It takes the options of axis/chunk.h, for the input's type.
 */
#include "axis/chunk.h"
#include "order/ranked.h"

INLINE Pair pair_of_order(long order)
{
#ifdef IS_FLOAT
    return pair(as_real(number_of_order(order)), 0);
#else
    return pair_of_long(order);
#endif
}

/* members  bits 0 to 2: the offset, the scale and the weight */
kernel void correct_by_medians(global const long *records, uint record_words, uint members,
                               global Correction *corrections)
{
    const uint index = get_global_id(0);

    // A frame without a median has no value to correct.
    global const long *record = records + (ulong)index * record_words;
    Pair median = pair(1, 0);
    if (has_ranks(record))
    {
        median = add_pairs(scale_pair(pair_of_order(lower_order(record, 0)), REAL(0.5f)),
                           scale_pair(pair_of_order(upper_order(record, 0)), REAL(0.5f)));
    }

    if ((members & 1) != 0)
    {
        corrections[index].offset = median;
    }
    if ((members & 2) != 0)
    {
        corrections[index].scale = median.high;
    }
    if ((members & 4) != 0)
    {
        // The factor, which cancels, keeps the weighted sums in range.
        corrections[index].weight = fmax(median.high, REAL(0)) * power_of_two(-REAL_BIAS / 3);
    }
}
