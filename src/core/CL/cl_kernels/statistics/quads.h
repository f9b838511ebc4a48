/* A block of U8 as quads: words that hold one lane of four pixels.
 *
 * -DDOT_PRODUCT  the device has one, the block has the GPU shape, and each lane is a channel of U8
 *
 * QUADS  is defined if statistics take quads, which no filter but a mask allows
 */
#ifndef CLSTAT_STATISTICS_QUADS_H
#define CLSTAT_STATISTICS_QUADS_H

#if defined(DOT_PRODUCT) && !defined(HAVE_RANGE) && !defined(HAVE_IGNORED)
#define QUADS

#include "common/packed_bytes.h"
#include "statistics/block.h"

#define FOR_EACH_QUAD(quad) FOR_UNROLLED(quad, BLOCK_PIXELS / 4)
#define ONES 0x01010101

INLINE uint word_of_block(const Block *block, uint index)
{
#ifdef HAVE_SECOND
    return byte_differences(block->input[index], block->second[index]);
#else
    return block->input[index];
#endif
}

INLINE uint values_of_quad(const Block *block, uint quad, uint lane)
{
    // Each of the pixels' later words replaces the bytes that it holds.
    uint values = word_of_block(block, quad * CHANNELS);
    UNROLL for (uint word = 1; word < CHANNELS; ++word)
    {
        uint choice = 0;
        UNROLL for (uint i = 0; i < 4; ++i)
        {
            const uint byte = i * CHANNELS + lane;
            choice |= (byte / 4 == word ? 4 + byte % 4 : (word == 1 ? byte % 4 : i)) << 4 * i;
        }
        values = choose_bytes(values, word_of_block(block, quad * CHANNELS + word), choice);
    }
    return values;
}

INLINE uint mask_of_quad(const Block *block, uint quad)
{
#ifdef HAVE_MASK
    return nonzero_bytes(block->mask[quad]) ^ (mask_selects(0, block->filters) ? UINT_MAX : 0);
#else
    return UINT_MAX;
#endif
}

/* 255 for each pixel that is selected. */
INLINE uint selection_of_quad(const Block *block, uint quad)
{
    return bits_in_run(quad, block->pixels) & mask_of_quad(block, quad);
}

/* sum / 255, for up to 255 of them. */
INLINE uint count_of_255s(uint sum)
{
    return (sum + 255) / 256;
}

/* With 0 for the pixels that are not. */
INLINE uint selected_of_quad(const Block *block, uint quad, uint lane)
{
#ifdef SHORT_BLOCKS
    return values_of_quad(block, quad, lane) & mask_of_quad(block, quad);
#else
    return values_of_quad(block, quad, lane) & selection_of_quad(block, quad);
#endif
}

#endif

#endif
