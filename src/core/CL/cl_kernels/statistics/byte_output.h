/* Writes a byte for each value of a block, to a tensor that takes the place of the second image. */
#ifndef CLSTAT_STATISTICS_BYTE_OUTPUT_H
#define CLSTAT_STATISTICS_BYTE_OUTPUT_H

#include "statistics/block.h"

#define BLOCK_VALUES (BLOCK_PIXELS * CHANNELS)

/* bytes  BLOCK_VALUES, with interleaved channels */
INLINE void store_bytes(global uchar *output, const Share *share, const Cursor *cursor, const Block *block,
                        const uchar *bytes)
{
    global uchar *first = output + pixel_offset(&share->second, cursor->column * BLOCK_PIXELS, cursor->row);
#if defined(GPU_SHAPE) && BLOCK_VALUES % 4 == 0
#define STORED_TOGETHER (BLOCK_VALUES % 16 == 0 ? 16 : 4)
    if (block->pixels == BLOCK_PIXELS && share->second.stride_x == CHANNELS && (size_t)first % STORED_TOGETHER == 0)
    {
        UNROLL for (uint i = 0; i < BLOCK_VALUES / STORED_TOGETHER; ++i)
        {
#if STORED_TOGETHER == 16
            ((global uint4 *)first)[i] = as_uint4(vload16(i, bytes));
#else
            ((global uint *)first)[i] = as_uint(vload4(i, bytes));
#endif
        }
        return;
    }
#endif
    FOR_EACH_PIXEL(i, block)
    {
        UNROLL for (uint channel = 0; channel < CHANNELS && i < block->pixels; ++channel)
        {
            first[i * share->second.stride_x + channel] = bytes[i * CHANNELS + channel];
        }
    }
}

#endif
