/* Brings a run of pixels at any address into registers through aligned 16-byte loads, the only kind that reaches a
 * GPU's full bandwidth.
 *
 * Fetching and aligning are separate steps, so that the loads of several inputs are in flight together.
 *
 * -DSHORT_BLOCKS  runs are so short that those of neighbouring work-items share their vectors
 * -DTILED         a run may have no pixels
 */
#ifndef CLSTAT_VECTOR_FETCH_H
#define CLSTAT_VECTOR_FETCH_H

#include "common/plane.h"

/* Shorter runs are loaded word by word, which leaves less to align. */
#ifdef SHORT_BLOCKS
#define SHORTEST_VECTOR_RUN 8
#else
#define SHORTEST_VECTOR_RUN 16
#endif

#ifdef TILED
#define MAY_BE_EMPTY true
#else
#define MAY_BE_EMPTY false
#endif

/* The 32-bit words that hold the loads covering a run of this many bytes. */
#define FETCH_WORDS(bytes) ((bytes) < SHORTEST_VECTOR_RUN ? ((bytes) + 3) / 4 + 1 : ((bytes) + 15) / 16 * 4 + 4)

INLINE uint words_per_load(const uint word_count)
{
    return word_count < 8 ? 1 : 4;
}

/* For pixels that are not adjacent, and for runs whose vectors would leave the buffer. The last word comes first, and
 * is filled up from the last pixel.
 */
INLINE void gather_bytes(uint *words, const uint word_count, global const uchar *first, ulong stride, uint pixels,
                         const uint pixel_bytes)
{
    const uint bytes = pixels * pixel_bytes;
#ifdef SHORT_BLOCKS
    // Four products of 64 bits at once would take a third of a Mali's registers.
    global const uchar *pixel = first + (pixels - 1) * stride;
    uint in_pixel = ((bytes - 1) | 3) % pixel_bytes;
#endif
    NO_UNROLL for (uint word = (bytes + 3) / 4; word > 0; --word)
    {
        // The words move up, since a variable index would put them all in memory.
        FOR_UNROLLED(i, word_count - 1)
        {
            words[word_count - 1 - i] = words[word_count - 2 - i];
        }
        words[0] = 0;
        FOR_UNROLLED(i, 4)
        {
#ifdef SHORT_BLOCKS
            words[0] = words[0] << 8 | pixel[in_pixel];
            pixel -= in_pixel == 0 && 4 * word - i <= bytes ? stride : 0;
            in_pixel = (in_pixel == 0 ? pixel_bytes : in_pixel) - 1;
#else
            const uint byte = min(4 * (word - 1) + (uint)i, bytes - 1);
            words[0] |= (uint)first[byte / pixel_bytes * stride + byte % pixel_bytes] << (8 * i);
#endif
        }
    }
}

INLINE void clear_words(uint *words, const uint word_count)
{
    FOR_UNROLLED(i, word_count)
    {
        words[i] = 0;
    }
}

/* Makes the loads that cover this many bytes, and at least one. */
INLINE void load_words(uint *words, const uint word_count, global const uchar *first, uint bytes)
{
    const uint per_load = words_per_load(word_count);
    FOR_UNROLLED(i, word_count / per_load)
    {
        if (i == 0 || 4 * per_load * i < bytes)
        {
            if (per_load == 1)
            {
                words[i] = ((global const uint *)first)[i];
            }
            else
            {
                const uint4 vector = ((global const uint4 *)first)[i];
                words[4 * i] = vector.x;
                words[4 * i + 1] = vector.y;
                words[4 * i + 2] = vector.z;
                words[4 * i + 3] = vector.w;
            }
        }
    }
}

/* Loads the pixels from an offset on, and returns how many bytes precede them in words. */
INLINE uint fetch_run(uint *words, const uint word_count, const Plane *plane, ulong offset, uint pixels,
                      const uint pixel_bytes)
{
    clear_words(words, word_count);
    const uint per_load = words_per_load(word_count);
    const uint load_bytes = 4 * per_load;
    const uint lead = ((uint)(size_t)plane->buffer + (uint)offset) % load_bytes;
    const uint bytes = (lead + pixels * pixel_bytes + load_bytes - 1) / load_bytes * load_bytes;
    if ((MAY_BE_EMPTY & (pixels == 0)) | (plane->stride_x != pixel_bytes) | (offset < lead) |
        (offset - lead + bytes > plane->end))
    {
        gather_bytes(words, word_count - per_load, plane->buffer + offset, plane->stride_x, pixels, pixel_bytes);
        return 0;
    }

    load_words(words, word_count, plane->buffer + (offset - lead), bytes);
    return lead;
}

/* Drops the whole words among the bytes that precede a run. A ?: would become a variable index. */
INLINE void drop_words(uint *words, const uint word_count, uint lead)
{
    if (words_per_load(word_count) == 4)
    {
        FOR_UNROLLED(i, word_count - 2)
        {
            words[i] = select(words[i], words[i + 2], lead & 8);
        }
        FOR_UNROLLED(i, word_count - 3)
        {
            words[i] = select(words[i], words[i + 1], lead & 4);
        }
    }
}

/* Drops up to three bytes from the start of count + 1 words. */
INLINE void shift_words(uint *words, const uint count, uint bytes)
{
#ifdef SHORT_BLOCKS
    // Shifts are slow on such a device, and those of 64 bits most of all.
    if (bytes != 0)
    {
        RARE_BRANCH;
        FOR_UNROLLED(i, count)
        {
            words[i] = words[i] >> 8 * bytes | words[i + 1] << (32 - 8 * bytes);
        }
    }
#else
    FOR_UNROLLED(i, count)
    {
        words[i] = (uint)(upsample(words[i + 1], words[i]) >> 8 * bytes);
    }
#endif
}

/* Drops the bytes that precede a fetched run. */
INLINE void align_run(uint *words, const uint word_count, uint lead)
{
    if (lead != 0)
    {
        drop_words(words, word_count, lead);
        shift_words(words, word_count - words_per_load(word_count), lead % 4);
    }
}

/* How many runs of this many pixels load_aligned_run() can take from the start of each row. */
INLINE uint aligned_runs_per_row(const Plane *plane, uint width, const uint pixels, const uint pixel_bytes)
{
    const uint bytes = pixels * pixel_bytes;
    const uint load_bytes = 16 % bytes == 0 ? bytes : 16;
    const uint low_bits = ((uint)(size_t)plane->buffer + (uint)plane->offset) | (uint)plane->stride_y;
    // The vectors around a run of 12 or 24 bytes may reach into the next run.
    const uint runs = sub_sat(width / pixels, bytes % load_bytes != 0 ? 1u : 0u);
    return plane->stride_x == pixel_bytes && low_bits % load_bytes == 0 ? runs : 0;
}

/* Does the work of fetch_run() and align_run(), with no tests. */
INLINE void load_aligned_run(uint *words, const uint word_count, global const uchar *first, const uint bytes)
{
    if (bytes <= 4)
    {
        words[0] = bytes == 4 ? *(global const uint *)first : (bytes == 2 ? *(global const ushort *)first : *first);
    }
    else if (bytes == 8)
    {
        const uint2 pair = *(global const uint2 *)first;
        words[0] = pair.x;
        words[1] = pair.y;
    }
    else
    {
        const uint lead = bytes % 16 == 0 ? 0 : (uint)(size_t)first & 12;
        clear_words(words, word_count);
        load_words(words, word_count, first - lead, lead + bytes);
        drop_words(words, word_count, lead);
    }
}

/* Of a word with this index, the bits that belong to a run of fewer than 256 bytes. */
INLINE uint bits_in_run(const uint word, uint bytes)
{
#ifdef SHORT_BLOCKS
    // A Mali compares four bytes at once.
    return as_uint(as_uchar4(0x03020100 + 0x04040404 * word) < (uchar4)(uchar)bytes);
#else
    const int inside = (int)bytes - 4 * (int)word;
    return inside >= 4 ? UINT_MAX : (1u << 8 * max(inside, 0)) - 1;
#endif
}

INLINE void clear_after_run(uint *words, const uint word_count, uint bytes)
{
    FOR_UNROLLED(i, word_count - words_per_load(word_count))
    {
        words[i] &= bits_in_run(i, bytes);
    }
}

#endif
