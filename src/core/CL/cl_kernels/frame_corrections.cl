/* Puts each frame's median into the chosen members of its correction, as FrameCorrection::with_medians() does. A
 * work-item takes one channel of one frame.
 *
 * It takes the options of common/element.h, for the input's type, and of axis/binary64.h.
 */
#include "axis/correction.h"
#include "order/ranked.h"

/* top starts at 0, and takes the greatest exponent field of the weights. */
kernel void correct_by_medians(global const long *records, uint record_words, MedianCorrections members,
                               global LineCorrection *corrections, global uint *top)
{
    global const long *record = records + get_global_id(0) * (ulong)record_words;
    global LineCorrection *correction = corrections + get_global_id(0);

    // A frame without a median has no value to correct.
    binary64_t median = 0;
    binary64_t level = 0;
    if (has_ranks(record))
    {
        median = midpoint64(binary64_of_number(number_of_order(lower_order(record, 0))),
                            binary64_of_number(number_of_order(upper_order(record, 0))));
        level = members.offset != 0 ? median : subtract64(median, correction->offset);
    }

    // The host refuses the run where a stand-in is taken for a frame that has values.
    const long order = order64(level);
    const bool is_divisor = order != 0 && magnitude_of_long(order) < BINARY64_INFINITY;
    if (members.offset != 0)
    {
        correction->offset = median;
    }
    if (members.scale != 0)
    {
        correction->scale = is_divisor ? level : BINARY64_ONE;
    }
    if (members.weight != 0)
    {
        const binary64_t weight = is_divisor && order > 0 ? level : 0;
        correction->weight = weight;
        atomic_max(top, (uint)(weight >> 52));
    }
}

/* A power of two, which cancels, keeps the weighted sums in range. */
kernel void normalise_weights(global LineCorrection *corrections, global const uint *top)
{
    global LineCorrection *correction = corrections + get_global_id(0);
    const binary64_t weight = correction->weight;
    correction->weight = rounded64(significand64(weight), exponent64(weight) + 1022 - (int)*top);
}
