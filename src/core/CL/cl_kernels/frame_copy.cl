/* Copies frames between videos of any strides. Where the target is larger, the source is mirrored at its edges.
 *
 * -DRUN  pixels of a row that a work-item takes: 1 or 16
 */
#include "video/tensor.h"

kernel void copy_frames(Video source, global const uchar *from, Video target, global uchar *to, uint pixel_bytes)
{
    const int first = get_global_id(0) * RUN;
    const int y = get_global_id(1);
    const int frame = get_global_id(2);
    if (first >= target.width)
    {
        return;
    }
    from += pixel_in(&source, 0, mirror(y, source.height), source.first + frame);
    to += pixel_in(&target, 0, y, target.first + frame);

    const bool is_dense = source.layout.stride_x == pixel_bytes && target.layout.stride_x == pixel_bytes;
    const bool is_whole = first + RUN <= min(source.width, target.width);
    if (RUN == sizeof(uint4) && is_dense && is_whole && ((size_t)from | (size_t)to) % sizeof(uint4) == 0)
    {
        const size_t start = get_global_id(0) * pixel_bytes;
        for (size_t i = start; i < start + pixel_bytes; ++i)
        {
            ((global uint4 *)to)[i] = ((global const uint4 *)from)[i];
        }
        return;
    }
    for (int x = first; x < first + RUN && x < target.width; ++x)
    {
        global const uchar *const pixel = from + (uint)mirror(x, source.width) * source.layout.stride_x;
        for (uint i = 0; i < pixel_bytes; ++i)
        {
            to[(uint)x * target.layout.stride_x + i] = pixel[i];
        }
    }
}
