/* For a CPU, which marks a few of a block's pixels in vectors, and then visits those one by one. */
#ifndef CLSTAT_ORDER_FLAGS_H
#define CLSTAT_ORDER_FLAGS_H

#include "statistics/block.h"

#ifndef GPU_SHAPE

/* A byte of 0 or 1 for each pixel. */
typedef union
{
    uchar bytes[BLOCK_PIXELS + 64];
    ulong words[BLOCK_PIXELS / 8 + 8];
} Flags;

/* A bit for each of up to 64 pixels. */
INLINE ulong flag_bits(const Flags *flags, size_t first, size_t count)
{
    ulong bits = 0;
    UNROLL for (uint i = 0; i < 8; ++i)
    {
        // The product has the lowest bit of each byte in its top byte.
        bits |= ((flags->words[first / 8 + i] & 0x0101010101010101) * 0x0102040810204080) >> 56 << 8 * i;
    }
    return count - first < 64 ? bits & ((1UL << (count - first)) - 1) : bits;
}

#define FOR_EACH_FLAGGED(i, flags, count)                                                                              \
    for (size_t i##_first = 0; i##_first < (count); i##_first += 64)                                                   \
        for (ulong i##_bits = flag_bits(flags, i##_first, count), i;                                                   \
             i = i##_first + 63 - clz(i##_bits & -i##_bits), i##_bits != 0; i##_bits &= i##_bits - 1)

#endif

#endif
