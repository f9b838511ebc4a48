/* Arithmetic on four bytes in a word. With -DINLINE_PTX each function is one instruction, with the same result. */
#ifndef CLSTAT_VIDEO_PACKED_BYTES_H
#define CLSTAT_VIDEO_PACKED_BYTES_H

#include "common/helpers.h"

INLINE uint byte_differences(uint a, uint b)
{
#ifdef INLINE_PTX
    uint result;
    __asm__("vabsdiff4.u32.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(0));
    return result;
#else
    return as_uint(max(as_uchar4(a), as_uchar4(b)) - min(as_uchar4(a), as_uchar4(b)));
#endif
}

INLINE uint add_byte_products(uint sum, uint a, uint b)
{
#ifdef INLINE_PTX
    uint result;
    __asm__("dp4a.u32.u32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(sum));
    return result;
#else
    const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
#endif
}

/* The sum plus the distances of the lowest count of four differences: their squares, or with -DL1 themselves. */
INLINE uint add_byte_distances(uint sum, uint differences, int count)
{
    const uint wanted = UINT_MAX >> (32 - 8 * count);
#ifdef L1
    return add_byte_products(sum, differences, 0x01010101 & wanted);
#else
    return add_byte_products(sum, differences, differences & wanted);
#endif
}

#endif
