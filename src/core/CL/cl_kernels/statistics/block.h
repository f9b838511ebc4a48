/* A block: the run of pixels, within one row, that a work-item takes in one step.
 *
 * -DBLOCK_PIXELS    pixels in a block; a row's last block may have fewer
 * -DGPU_SHAPE       a block is held in registers, and loops over it are unrolled. Otherwise it is read where it lies,
 *                   or from a copy with its channels apart, and loops over it are left to the compiler's vectoriser.
 * -DSHORT_BLOCKS    for a GPU that is at its fastest when neighbouring work-items fetch neighbouring 16 bytes. A
 *                   step is then so short that finding its pixels must take few instructions.
 * -DNO_PREFETCH     for blocks so long that prefetch_block() does harm
 *
 * A statistic is written once for both: FOR_EACH_PIXEL(i, block) { ... sample_of(block, i, lane) ... }
 */
#ifndef CLSTAT_STATISTICS_BLOCK_H
#define CLSTAT_STATISTICS_BLOCK_H

#include "statistics/cursor.h"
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
    uint first_lane;
    Filter filters[FILTERS];
} Block;

#define FOR_EACH_PIXEL(i, block) FOR_UNROLLED(i, BLOCK_PIXELS)

#ifdef SHORT_BLOCKS

/* Leaves zeros after the pixels. */
INLINE void load_run(uint *words, const uint word_count, const Plane *plane, const Track *track, uint column,
                     uint pixels, const uint pixel_bytes)
{
    if (column < track->aligned_columns)
    {
        load_aligned_run(words, word_count, address_of(track), BLOCK_PIXELS * pixel_bytes);
    }
    else
    {
        const ulong offset = address_of(track) - plane->buffer;
        align_run(words, word_count, fetch_run(words, word_count, plane, offset, pixels, pixel_bytes));
        if (pixels != BLOCK_PIXELS)
        {
            RARE_BRANCH;
            clear_after_run(words, word_count, pixels * pixel_bytes);
        }
    }
}

INLINE void load_pixels(Block *block, const Partition *partition, const Cursor *cursor)
{
    load_run(block->input, IMAGE_WORDS, &partition->input, &cursor->input, cursor->column, block->pixels, PIXEL_BYTES);
#ifdef HAVE_SECOND
    load_run(block->second, IMAGE_WORDS, &partition->second, &cursor->second, cursor->column, block->pixels,
             PIXEL_BYTES);
#endif
#ifdef HAVE_MASK
    load_run(block->mask, MASK_WORDS, &partition->mask, &cursor->mask, cursor->column, block->pixels, 1);
#endif
}

/* Moves a run of this length down. What follows it then means nothing. */
INLINE void drop_bytes(uint *words, const uint length, const uint bytes)
{
    FOR_UNROLLED(i, (length - bytes + 3) / 4)
    {
        const uint next = 4 * (i + bytes / 4 + 1) < length ? words[i + bytes / 4 + 1] : 0;
        words[i] = (uint)(upsample(next, words[i + bytes / 4]) >> 8 * (bytes % 4));
    }
}

INLINE void drop_first_pixel(Block *block)
{
    drop_bytes(block->input, BLOCK_PIXELS * PIXEL_BYTES, PIXEL_BYTES);
#ifdef HAVE_SECOND
    drop_bytes(block->second, BLOCK_PIXELS * PIXEL_BYTES, PIXEL_BYTES);
#endif
#ifdef HAVE_MASK
    drop_bytes(block->mask, BLOCK_PIXELS, 1);
#endif
}

#else

INLINE void load_pixels(Block *block, const Partition *partition, const Cursor *cursor)
{
    const uint input_lead = fetch_run(block->input, IMAGE_WORDS, &partition->input,
                                      offset_at(&partition->input, cursor), block->pixels, PIXEL_BYTES);
#ifdef HAVE_SECOND
    const uint second_lead = fetch_run(block->second, IMAGE_WORDS, &partition->second,
                                       offset_at(&partition->second, cursor), block->pixels, PIXEL_BYTES);
#endif
#ifdef HAVE_MASK
    const uint mask_lead =
        fetch_run(block->mask, MASK_WORDS, &partition->mask, offset_at(&partition->mask, cursor), block->pixels, 1);
    align_run(block->mask, MASK_WORDS, mask_lead);
#endif
#ifdef HAVE_SECOND
    align_run(block->second, IMAGE_WORDS, second_lead);
#endif
    align_run(block->input, IMAGE_WORDS, input_lead);
}

#endif

INLINE element_t element_in(const uint *words, uint index)
{
#if ELEMENT_BITS == 64
    return upsample(words[2 * index + 1], words[2 * index]);
#elif ELEMENT_BITS == 32
    return words[index];
#else
    return (element_t)(words[index * ELEMENT_BYTES / 4] >> (index * ELEMENT_BITS % 32));
#endif
}

INLINE element_t channel_in(const uint *words, uint pixel, uint channel)
{
#if LANE_GROUPS == 1
    return element_in(words, pixel * CHANNELS + channel);
#else
    // The channel is a variable, and must not become an index.
    element_t element = 0;
    FOR_UNROLLED(i, CHANNELS)
    {
        element = select(element, element_in(words, pixel * CHANNELS + i), (element_t)(channel == i));
    }
    return element;
#endif
}

INLINE Sample unbounded_sample_of(const Block *block, uint pixel, uint lane)
{
    // An index that depended on a member of the block would keep the whole block in memory on NVIDIA's GPUs.
    const uint record_lane = LANE_GROUPS == 1 ? lane : block->first_lane + lane;
    const uint channel = record_lane % CHANNELS;
    element_t second = 0;
    uchar mask = 0;
#ifdef HAVE_SECOND
    second = channel_in(block->second, pixel, channel);
#endif
#ifdef HAVE_MASK
    mask = (uchar)(block->mask[pixel / 4] >> (pixel % 4 * 8));
#endif
    return make_sample(channel_in(block->input, pixel, channel), second, mask, record_lane,
                       block->filters + lane % FILTERS);
}

INLINE Sample sample_of(const Block *block, uint pixel, uint lane)
{
    Sample sample = unbounded_sample_of(block, pixel, lane);
    sample.selected &= pixel < block->pixels;
    return sample;
}

#else

#include "common/cpu.h"

typedef element_t __attribute__((aligned(1))) unaligned_element_t;

typedef struct
{
    element_t input_copy[CHANNELS][BLOCK_PIXELS];
    element_t second_copy[CHANNELS][BLOCK_PIXELS];
    uchar mask_copy[BLOCK_PIXELS];
    // Channel c starts c * BLOCK_PIXELS after these.
    const unaligned_element_t *input;
    const unaligned_element_t *second;
    const uchar *mask;
    uint pixels;
    uint first; // row-major number of the first pixel
    uint first_lane;
    Filter filters[FILTERS];
} Block;

// Left alone, Clang sizes vectors for a loop's widest type, and 64-bit sums would leave most lanes idle.
#if defined(__clang__) && ELEMENT_BITS != 64
#pragma clang diagnostic ignored "-Wpass-failed"
#if defined(VECTOR_BYTES) && VECTOR_BYTES == 64 && ELEMENT_BITS == 8
#define VECTORISE _Pragma("clang loop vectorize_width(64) interleave_count(1)")
#elif ELEMENT_BITS == 8
#define VECTORISE _Pragma("clang loop vectorize_width(32) interleave_count(1)")
#elif (defined(VECTOR_BYTES) && VECTOR_BYTES == 64) || (ELEMENT_BITS == 16 && !defined(IS_FLOAT))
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
    FOR_EACH_PIXEL(i, block)
    {
        UNROLL for (uint channel = 0; channel < CHANNELS; ++channel)
        {
            channels[channel][i] = ((global const unaligned_element_t *)(first + i * stride))[channel];
        }
    }
}

/* Where the pixels can be read, which may be in the copy. */
INLINE const unaligned_element_t *find_pixels(element_t (*channels)[BLOCK_PIXELS], const Block *block,
                                              const Plane *plane, const Cursor *cursor)
{
    global const uchar *first = plane->buffer + offset_at(plane, cursor);
#ifdef NATIVE_CPU
    if (CHANNELS == 1 && plane->stride_x == PIXEL_BYTES)
    {
        return (const unaligned_element_t *)(size_t)first;
    }
#endif
    // Only a constant stride is vectorised.
    if (plane->stride_x == PIXEL_BYTES)
    {
        split_channels(channels, block, first, PIXEL_BYTES);
    }
    else
    {
        split_channels(channels, block, first, plane->stride_x);
    }
    return channels[0];
}

INLINE void load_pixels(Block *block, const Partition *partition, const Cursor *cursor)
{
    block->input = find_pixels(block->input_copy, block, &partition->input, cursor);
#ifdef HAVE_SECOND
    block->second = find_pixels(block->second_copy, block, &partition->second, cursor);
#endif
#ifdef HAVE_MASK
    global const uchar *mask = partition->mask.buffer + offset_at(&partition->mask, cursor);
#ifdef NATIVE_CPU
    if (partition->mask.stride_x == 1)
    {
        block->mask = (const uchar *)(size_t)mask;
        return;
    }
#endif
    FOR_EACH_PIXEL(i, block)
    {
        block->mask_copy[i] = mask[i * partition->mask.stride_x];
    }
    block->mask = block->mask_copy;
#endif
}

INLINE Sample sample_of(const Block *block, size_t pixel, uint lane)
{
    element_t second = 0;
    uchar mask = 0;
#ifdef HAVE_SECOND
    second = block->second[lane % CHANNELS * BLOCK_PIXELS + pixel];
#endif
#ifdef HAVE_MASK
    mask = block->mask[pixel];
#endif
    return make_sample(block->input[lane % CHANNELS * BLOCK_PIXELS + pixel], second, mask, lane,
                       block->filters + lane % FILTERS);
}

#endif

/* For sums, which zeros do not change: as sample_of(), but a pixel beyond the row's end may be a selected 0. */
INLINE Sample padded_sample_of(const Block *block, size_t pixel, uint lane)
{
#ifdef SHORT_BLOCKS
    return unbounded_sample_of(block, pixel, lane);
#else
    return sample_of(block, pixel, lane);
#endif
}

INLINE void load_block(Block *block, const Partition *partition, const Cursor *cursor)
{
    const uint x = cursor->column * BLOCK_PIXELS;
#ifdef TILED
    block->pixels = min(sub_sat(partition->width, x), (uint)BLOCK_PIXELS);
#else
    block->pixels = min(partition->width - x, (uint)BLOCK_PIXELS);
#endif
    block->first_lane = partition->first_lane;
    block->first = cursor->row * partition->width + x;
    UNROLL for (uint i = 0; i < FILTERS; ++i)
    {
        copy_filter(block->filters + i, partition->filters + i);
    }
    load_pixels(block, partition, cursor);
}

/* Keeps memory busy while a work-item computes, which matters when registers leave room for few work-items. Asking
 * any sooner than the current block's arrival would slow down the kernels that memory limits.
 */
INLINE void prefetch_block(const Partition *partition, const Cursor *next, const Block *current)
{
#if defined(GPU_SHAPE) && !defined(NO_PREFETCH)
    if (next->block < partition->end_block)
    {
        const uint x = next->column * BLOCK_PIXELS;
        prefetch_pixel(&partition->input, x, next->row, current->input[0]);
#ifdef HAVE_SECOND
        prefetch_pixel(&partition->second, x, next->row, current->input[0]);
#endif
#ifdef HAVE_MASK
        prefetch_pixel(&partition->mask, x, next->row, current->input[0]);
#endif
    }
#endif
}

/* Loads the block at the cursor, and moves the cursor on. */
INLINE void next_block(Block *block, Cursor *cursor, const Partition *partition)
{
    load_block(block, partition, cursor);
    advance(cursor, partition);
    prefetch_block(partition, cursor, block);
}

#endif
