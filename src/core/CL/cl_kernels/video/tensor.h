/* Reading and writing the caller's tensors, which may have any strides and alignment. */
#ifndef CLSTAT_VIDEO_TENSOR_H
#define CLSTAT_VIDEO_TENSOR_H

#include "common/plane.h"
#include "common/store.h"
#include "shared/video.h"

INLINE ulong offset_in(const Layout *layout, uint x, uint y, uint z)
{
    return layout->offset + x * layout->stride_x + y * layout->stride_y + z * layout->stride_z;
}

INLINE uint load_word(global const uchar *buffer, const Layout *layout, ulong offset)
{
    return is_aligned(buffer, layout, 4) ? *(global const uint *)(buffer + offset)
                                         : as_uint(vload4(0, buffer + offset));
}

/* A match as CLPatchSearch writes it: frame, row, column. */
INLINE int3 load_position(global const uchar *positions, const Layout *layout, uint neighbour, uint column, uint row)
{
    const ulong offset = offset_in(layout, neighbour, column, row);
    return (int3)((int)load_word(positions, layout, offset), (int)load_word(positions, layout, offset + 4),
                  (int)load_word(positions, layout, offset + 8));
}

/* The place in a row or column that continues beyond its end as its mirror image. */
INLINE int mirror(int at, int size)
{
    if (at < size)
    {
        return at;
    }
    const int period = max(2 * size - 2, 1);
    return min(at % period, period - at % period);
}

INLINE ulong pixel_in(const Video *video, int x, int y, int frame)
{
    return offset_in(&video->layout, x, y, (uint)frame % (uint)video->capacity);
}

#endif
