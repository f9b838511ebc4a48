/* A block: the run of pixels, within one row, that a work-item takes in one step.
 *
 * -DBLOCK_PIXELS    pixels in a block; a row's last block may have fewer
 * -DGPU_SHAPE       a block is held in registers, and loops over it are unrolled. Otherwise it is copied with its
 *                   channels apart, and loops over it are left to the compiler's vectoriser.
 * -DNO_PREFETCH     for blocks so long that prefetch_block() does harm
 *
 * A statistic is written once for both: FOR_EACH_PIXEL(i, block) { ... sample_of(block, i, lane) ... }
 */
#ifndef CLSTAT_STATISTICS_BLOCK_H
#define CLSTAT_STATISTICS_BLOCK_H

#include "statistics/sample.h"

#ifdef GPU_SHAPE

#include "common/vector_fetch.h"

#define IMAGE_WORDS FETCH_WORDS(BLOCK_PIXELS *PIXEL_BYTES)
#define MASK_WORDS FETCH_WORDS(BLOCK_PIXELS)

typedef struct
{
    uint input[IMAGE_WORDS];
    uint second[IMAGE_WORDS];
    uint mask[MASK_WORDS];
    uint pixels;
    uint first; // row-major number of the first pixel
    Filter filters[FILTERS];
} Block;

#define FOR_EACH_PIXEL(i, block) FOR_UNROLLED(i, BLOCK_PIXELS)

INLINE void load_pixels(Block *block, const Share *share, uint x, uint y)
{
    const uint input_lead = fetch_run(block->input, IMAGE_WORDS, &share->input, x, y, block->pixels, PIXEL_BYTES);
#ifdef HAVE_SECOND
    const uint second_lead = fetch_run(block->second, IMAGE_WORDS, &share->second, x, y, block->pixels, PIXEL_BYTES);
#endif
#ifdef HAVE_MASK
    const uint mask_lead = fetch_run(block->mask, MASK_WORDS, &share->mask, x, y, block->pixels, 1);
    align_run(block->mask, MASK_WORDS, mask_lead);
#endif
#ifdef HAVE_SECOND
    align_run(block->second, IMAGE_WORDS, second_lead);
#endif
    align_run(block->input, IMAGE_WORDS, input_lead);
}

INLINE element_t element_in(const uint *words, uint index)
{
#if ELEMENT_BITS == 64
    return upsample(words[2 * index + 1], words[2 * index]);
#else
    return (element_t)(words[index * ELEMENT_BYTES / 4] >> (index * ELEMENT_BITS % 32));
#endif
}

INLINE Sample sample_of(const Block *block, uint pixel, uint lane)
{
    const uint index = pixel * CHANNELS + lane % CHANNELS;
    element_t second = 0;
    uchar mask = 0;
#ifdef HAVE_SECOND
    second = element_in(block->second, index);
#endif
#ifdef HAVE_MASK
    mask = (uchar)(block->mask[pixel / 4] >> (pixel % 4 * 8));
#endif
    Sample sample = make_sample(element_in(block->input, index), second, mask, lane, block->filters + lane % FILTERS);
    sample.selected &= pixel < block->pixels;
    return sample;
}

#else

typedef struct
{
    element_t input[CHANNELS][BLOCK_PIXELS];
    element_t second[CHANNELS][BLOCK_PIXELS];
    uchar mask[BLOCK_PIXELS];
    uint pixels;
    uint first; // row-major number of the first pixel
    Filter filters[FILTERS];
} Block;

// Left alone, Clang sizes vectors for a loop's widest type, and 64-bit sums would leave most lanes idle.
#if defined(__clang__) && ELEMENT_BITS != 64
#pragma clang diagnostic ignored "-Wpass-failed"
#if ELEMENT_BITS == 8
#define VECTORISE _Pragma("clang loop vectorize_width(32) interleave_count(1)")
#elif ELEMENT_BITS == 16 && !defined(IS_FLOAT)
#define VECTORISE _Pragma("clang loop vectorize_width(16) interleave_count(1)")
#else
#define VECTORISE _Pragma("clang loop vectorize_width(8) interleave_count(1)")
#endif
#else
#define VECTORISE
#endif

#define FOR_EACH_PIXEL(i, block) VECTORISE for (size_t i = 0, end = (block)->pixels; i < end; ++i)

INLINE void split_channels(element_t (*channels)[BLOCK_PIXELS], const Block *block, global const uchar *first,
                           ulong stride)
{
    typedef element_t __attribute__((aligned(1))) unaligned_element_t;
    FOR_EACH_PIXEL(i, block)
    {
        UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            channels[channel][i] = ((global const unaligned_element_t *)(first + i * stride))[channel];
        }
    }
}

INLINE void copy_pixels(element_t (*channels)[BLOCK_PIXELS], const Block *block, const Plane *plane, uint x, uint y)
{
    // Only a constant stride is vectorised.
    global const uchar *first = plane->buffer + pixel_offset(plane, x, y);
    if (plane->stride_x == PIXEL_BYTES)
    {
        split_channels(channels, block, first, PIXEL_BYTES);
    }
    else
    {
        split_channels(channels, block, first, plane->stride_x);
    }
}

INLINE void load_pixels(Block *block, const Share *share, uint x, uint y)
{
    copy_pixels(block->input, block, &share->input, x, y);
#ifdef HAVE_SECOND
    copy_pixels(block->second, block, &share->second, x, y);
#endif
#ifdef HAVE_MASK
    global const uchar *mask = share->mask.buffer + pixel_offset(&share->mask, x, y);
    FOR_EACH_PIXEL(i, block)
    {
        block->mask[i] = mask[i * share->mask.stride_x];
    }
#endif
}

INLINE Sample sample_of(const Block *block, size_t pixel, uint lane)
{
    element_t second = 0;
    uchar mask = 0;
#ifdef HAVE_SECOND
    second = block->second[lane % CHANNELS][pixel];
#endif
#ifdef HAVE_MASK
    mask = block->mask[pixel];
#endif
    return make_sample(block->input[lane % CHANNELS][pixel], second, mask, lane, block->filters + lane % FILTERS);
}

#endif

/* A work-item's way through its group's blocks. Neighbouring work-items take neighbouring blocks. */
typedef struct
{
    uint block;
    uint column;
    uint row;
    uint column_step;
    uint row_step;
} Cursor;

INLINE Cursor first_cursor(const Share *share)
{
    const uint block = share->first_block + get_local_id(0);
    const uint step = get_local_size(0);
    const uint columns = share->blocks_per_row;
    const Cursor cursor = {block, block % columns, block / columns, step % columns, step / columns};
    return cursor;
}

INLINE void advance(Cursor *cursor, const Share *share)
{
    cursor->block += get_local_size(0);
    cursor->column += cursor->column_step;
    cursor->row += cursor->row_step;
    if (cursor->column >= share->blocks_per_row)
    {
        cursor->column -= share->blocks_per_row;
        ++cursor->row;
    }
}

INLINE void load_block(Block *block, const Share *share, const Cursor *cursor)
{
    const uint x = cursor->column * BLOCK_PIXELS;
    block->pixels = min(share->width - x, (uint)BLOCK_PIXELS);
    block->first = cursor->row * share->width + x;
    UNROLL for (uint i = 0; i < FILTERS; ++i)
    {
        copy_filter(block->filters + i, share->filters + i);
    }
    load_pixels(block, share, x, cursor->row);
}

/* Keeps memory busy while a work-item computes, which matters when registers leave room for few work-items. Asking
 * any sooner than the current block's arrival would slow down the kernels that memory limits.
 */
INLINE void prefetch_block(const Share *share, const Cursor *next, const Block *current)
{
#if defined(GPU_SHAPE) && !defined(NO_PREFETCH)
    if (next->block < share->end_block)
    {
        const uint x = next->column * BLOCK_PIXELS;
        prefetch_pixel(&share->input, x, next->row, current->input[0]);
#ifdef HAVE_SECOND
        prefetch_pixel(&share->second, x, next->row, current->input[0]);
#endif
#ifdef HAVE_MASK
        prefetch_pixel(&share->mask, x, next->row, current->input[0]);
#endif
    }
#endif
}

#endif
