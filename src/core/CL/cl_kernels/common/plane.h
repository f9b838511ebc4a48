/* Where one image of a tensor lies in its buffer. */
#ifndef CLSTAT_PLANE_H
#define CLSTAT_PLANE_H

#include "common/helpers.h"
#include "shared/layout.h"

/* Whether every element starts at a multiple of bytes, which is a power of two. */
INLINE bool is_aligned(global const uchar *buffer, const Layout *layout, uint bytes)
{
    const ulong strides = layout->stride_x | layout->stride_y | layout->stride_z | layout->stride_w;
    return (((size_t)buffer | layout->offset | strides) & (bytes - 1)) == 0;
}

typedef struct
{
    global const uchar *buffer;
    ulong offset;
    ulong stride_x;
    ulong stride_y;
    ulong end;
} Plane;

INLINE void set_plane(Plane *plane, global const uchar *buffer, const Layout *layout, uint z, uint w)
{
    plane->buffer = buffer;
    plane->offset = layout->offset + z * layout->stride_z + w * layout->stride_w;
    plane->stride_x = layout->stride_x;
    plane->stride_y = layout->stride_y;
    plane->end = layout->end;
}

INLINE ulong pixel_offset(const Plane *plane, uint x, uint y)
{
    return plane->offset + y * plane->stride_y + x * plane->stride_x;
}

/* A hint to bring a pixel into the cache, given once the value "after" has been loaded. It does nothing without
 * -DINLINE_PTX. The comparison serves only to wait for that value; if it fails, a hint is lost.
 */
INLINE void prefetch_pixel(const Plane *plane, uint x, uint y, uint after)
{
#ifdef INLINE_PTX
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0x9e3779b9; @p prefetch.global.L2 [%0]; }"
                     :
                     : "l"(plane->buffer + pixel_offset(plane, x, y)), "r"(after));
#endif
}

#endif
