/* The scale that keeps a search in half precision from overflowing.
 *
 * A range is two words that atomic_max() raises from 0: the complement of the least finite value's key, and the
 * greatest one's key.
 */
#ifndef CLSTAT_VIDEO_HALF_RANGE_H
#define CLSTAT_VIDEO_HALF_RANGE_H

#include "common/helpers.h"

INLINE uint key_of_float(float value)
{
    return as_int(value) < 0 ? ~as_uint(value) : as_uint(value) | 0x80000000u;
}

INLINE float float_of_key(uint key)
{
    return as_float((int)key < 0 ? key & 0x7FFFFFFFu : ~key);
}

/* Half the least and half the greatest value, whose sum and difference cannot overflow. */
INLINE float2 halved_ends(global const uint *range)
{
    return range[1] == 0 ? (float2)0 : (float2)(float_of_key(~range[0]), float_of_key(range[1])) * 0.5f;
}

/* Values times 2^exponent differ by at most largest_difference. A power of two keeps 8-bit values exact. */
INLINE int half_exponent(global const uint *range, float largest_difference)
{
    const float2 ends = halved_ends(range);
    if (!(ends.y - ends.x > 0))
    {
        return 0;
    }
    int room_exponent;
    int span_exponent;
    const float room = frexp(largest_difference, &room_exponent);
    const float span = frexp(ends.y - ends.x, &span_exponent);
    return room_exponent - span_exponent - (span > room ? 2 : 1);
}

#endif
