/* Brings a run of pixels at any address into registers through aligned 16-byte loads, the only kind that reaches a
 * GPU's full bandwidth.
 *
 * Fetching and aligning are separate steps, so that the loads of several inputs are in flight together.
 */
#ifndef CLSTAT_VECTOR_FETCH_H
#define CLSTAT_VECTOR_FETCH_H

#include "common/plane.h"

/* The 32-bit words that hold the loads covering a run of this many bytes. */
#define FETCH_WORDS(bytes) ((bytes) < 16 ? ((bytes) + 3) / 4 + 1 : ((bytes) + 15) / 16 * 4 + 4)

/* A run shorter than a vector is loaded word by word, which leaves less to align. */
INLINE uint words_per_load(const uint word_count)
{
    return word_count < 8 ? 1 : 4;
}

/* For pixels that are not adjacent, and for runs whose vectors would leave the buffer. */
INLINE void gather_bytes(uint *words, const uint word_count, global const uchar *first, ulong stride, uint pixels,
                         const uint pixel_bytes)
{
    const uint bytes = pixels * pixel_bytes;
    NO_UNROLL for (uint word = (bytes + 3) / 4; word > 0; --word)
    {
        // The words move up, since a variable index would put them all in memory.
        UNROLL for (uint i = word_count - 1; i > 0; --i)
        {
            words[i] = words[i - 1];
        }
        words[0] = 0;
        UNROLL for (uint i = 0; i < 4; ++i)
        {
            const uint byte = min(4 * (word - 1) + i, bytes - 1);
            words[0] |= (uint)first[byte / pixel_bytes * stride + byte % pixel_bytes] << (8 * i);
        }
    }
}

/* Loads the pixels from (x, y) on, and returns how many bytes precede them in words. */
INLINE uint fetch_run(uint *words, const uint word_count, const Plane *plane, uint x, uint y, uint pixels,
                      const uint pixel_bytes)
{
    FOR_UNROLLED(i, word_count)
    {
        words[i] = 0;
    }

    const uint load_words = words_per_load(word_count);
    const uint load_bytes = 4 * load_words;
    const ulong offset = pixel_offset(plane, x, y);
    const uint lead = ((uint)(size_t)plane->buffer + (uint)offset) % load_bytes;
    const uint bytes = (lead + pixels * pixel_bytes + load_bytes - 1) / load_bytes * load_bytes;
    if ((plane->stride_x != pixel_bytes) | (offset < lead) | (offset - lead + bytes > plane->end))
    {
        gather_bytes(words, word_count - load_words, plane->buffer + offset, plane->stride_x, pixels, pixel_bytes);
        return 0;
    }

    global const uchar *first = plane->buffer + (offset - lead);
    FOR_UNROLLED(i, word_count / load_words)
    {
        if (i == 0 || load_bytes * i < bytes)
        {
            if (load_words == 1)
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
    return lead;
}

/* Drops the bytes that precede a fetched run. */
INLINE void align_run(uint *words, const uint word_count, uint lead)
{
    if (lead != 0)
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
        FOR_UNROLLED(i, word_count - words_per_load(word_count))
        {
            words[i] = (uint)(upsample(words[i + 1], words[i]) >> (8 * (lead & 3)));
        }
    }
}

#endif
