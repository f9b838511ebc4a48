/* Keeps NaN and infinities out of a denoiser's patches, where each would spoil every distance that it took part in.
 *
 * The options are those of common/element.h, for floats. A work-item takes a pixel of the target.
 */
#include "video/value.h"

#define FURTHEST_NEIGHBOUR 2

/* The mean of the nearest finite values. Deep inside an area that has none, a value that is like no other, whatever
 * the video's level. */
INLINE element_t stand_in(const Video *video, global const uchar *channel, int x, int y, int frame)
{
    element_t mean = NO_VALUE;
    int count = 0;
    for (int reach = 1; reach <= FURTHEST_NEIGHBOUR && count == 0; ++reach)
    {
        for (int row = max(y - reach, 0); row <= min(y + reach, video->height - 1); ++row)
        {
            for (int column = max(x - reach, 0); column <= min(x + reach, video->width - 1); ++column)
            {
                const element_t value = read_element(channel + pixel_in(video, column, row, frame));
                if (is_finite(number_of(value)))
                {
                    const int place = max(exponent_of(number_of(value)), exponent_of(number_of(mean)));
                    const int exponent = -min(place, EXPONENT_BIAS - 1);
                    mean =
                        ++count == 1 ? value : changed_by(mean, difference_of(value, mean, exponent) / count, exponent);
                }
            }
        }
    }
    return mean;
}

/* The target is a copy of the source, mirrored out to its own size. With restores, its bad values are put back. */
kernel void replace_bad_values(Video source, global const uchar *from, Video target, global uchar *to, uint restores)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int frame = get_global_id(2);
    if (x >= target.width)
    {
        return;
    }
    const int source_x = mirror(x, source.width);
    const int source_y = mirror(y, source.height);
    for (uint channel = 0; channel < source.channels; ++channel, from += ELEMENT_BYTES)
    {
        element_t element = read_element(from + pixel_in(&source, source_x, source_y, source.first + frame));
        if (is_finite(number_of(element)))
        {
            continue;
        }
        if (restores == 0)
        {
            element = stand_in(&source, from, source_x, source_y, source.first + frame);
        }
        store_bits(to + pixel_in(&target, x, y, target.first + frame) + channel * ELEMENT_BYTES, element,
                   ELEMENT_BYTES);
    }
}
