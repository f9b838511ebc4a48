/* Copies frames between videos of any strides. Where the target is larger, the source is mirrored at its edges. */
#include "video/tensor.h"

kernel void copy_frames(Video source, global const uchar *from, Video target, global uchar *to, uint pixel_bytes)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    const int frame = get_global_id(2);
    if (x >= target.width)
    {
        return;
    }
    from += pixel_in(&source, mirror(x, source.width), mirror(y, source.height), source.first + frame);
    to += pixel_in(&target, x, y, target.first + frame);
    for (uint i = 0; i < pixel_bytes; ++i)
    {
        to[i] = from[i];
    }
}
