/* Writes a byte for each value of a block, to a tensor that takes the place of the second image. */
#ifndef CLSTAT_ORDER_BYTE_OUTPUT_H
#define CLSTAT_ORDER_BYTE_OUTPUT_H

#include "statistics/block.h"

#define BLOCK_VALUES (BLOCK_PIXELS * CHANNELS)

#ifdef GPU_SHAPE

#define BLOCK_WORDS ((BLOCK_VALUES + 3) / 4)
#define WORDS_PER_STORE (BLOCK_VALUES % 16 == 0 ? 4 : 1)

INLINE void scatter_bytes(global uchar *first, ulong stride, uint *words, uint count)
{
    NO_UNROLL for (uint word = 0; 4 * word < count; ++word)
    {
        FOR_UNROLLED(i, 4)
        {
            const uint byte = 4 * word + i;
            if (byte < count)
            {
                first[byte / CHANNELS * stride + byte % CHANNELS] = (uchar)(words[0] >> 8 * i);
            }
        }
        // The words move down, since a variable index would put them all in memory.
        FOR_UNROLLED(i, BLOCK_WORDS - 1)
        {
            words[i] = words[i + 1];
        }
    }
}

INLINE void store_run(global uchar *first, ulong stride, const Block *block, const uchar *bytes)
{
    uint words[BLOCK_WORDS];
    FOR_UNROLLED(i, BLOCK_WORDS)
    {
        const uint at = 4 * i;
        const uint last = BLOCK_VALUES - 1;
        words[i] =
            as_uint((uchar4)(bytes[at], bytes[min(at + 1, last)], bytes[min(at + 2, last)], bytes[min(at + 3, last)]));
    }
    if (BLOCK_VALUES % 4 != 0 || block->pixels != BLOCK_PIXELS || stride != CHANNELS ||
        (size_t)first % (4 * WORDS_PER_STORE) != 0)
    {
        scatter_bytes(first, stride, words, block->pixels * CHANNELS);
        return;
    }
    FOR_UNROLLED(i, BLOCK_WORDS / WORDS_PER_STORE)
    {
#if WORDS_PER_STORE == 4
        ((global uint4 *)first)[i] = (uint4)(words[4 * i], words[4 * i + 1], words[4 * i + 2], words[4 * i + 3]);
#else
        ((global uint *)first)[i] = words[i];
#endif
    }
}

#else

INLINE void store_run(global uchar *first, ulong stride, const Block *block, const uchar *bytes)
{
    FOR_EACH_PIXEL(i, block)
    {
        FOR_UNROLLED(channel, CHANNELS)
        {
            first[i * stride + channel] = bytes[i * CHANNELS + channel];
        }
    }
}

#endif

/* bytes  BLOCK_VALUES, with interleaved channels */
INLINE void store_bytes(global uchar *output, const Partition *partition, const Cursor *cursor, const Block *block,
                        const uchar *bytes)
{
    global uchar *first = output + pixel_offset(&partition->second, cursor->column * BLOCK_PIXELS, cursor->row);
    store_run(first, partition->second.stride_x, block, bytes);
}

#endif
