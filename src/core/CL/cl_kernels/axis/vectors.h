/* Loads of VECTOR adjacent elements at once, which are up to 16 bytes, and of their mask bytes. */
#ifndef CLSTAT_AXIS_VECTORS_H
#define CLSTAT_AXIS_VECTORS_H

#include "axis/chunk.h"
#include "common/packed_bytes.h"

#define VECTOR_BYTES (VECTOR * ELEMENT_BYTES)

typedef struct
{
    uint4 elements;
    uint4 mask; // as it was loaded; after apply_mask(), each byte is 1 if it selects and otherwise 0
} Vector;

/* The host knows the tensors' layouts, but not their buffers' addresses. */
INLINE bool has_aligned_vectors(const Line *line, const LineJob *job)
{
    bool is_aligned = job->has_vectors != 0 && (uint)(size_t)line->input % VECTOR_BYTES == 0;
#ifdef HAVE_MASK
    is_aligned = is_aligned && (uint)(size_t)line->mask % VECTOR == 0;
#endif
    return is_aligned;
}

/* Of 4, 8 or 16 bytes. */
INLINE uint4 load_words(global const uchar *address, const uint bytes, const bool is_aligned)
{
    if (!is_aligned)
    {
        uint words[4] = {0, 0, 0, 0};
        FOR_UNROLLED(i, bytes)
        {
            words[i / 4] |= (uint)address[i] << i % 4 * 8;
        }
        return (uint4)(words[0], words[1], words[2], words[3]);
    }
    if (bytes == 4)
    {
        return (uint4)(*(global const uint *)address, 0, 0, 0);
    }
    return bytes == 8 ? (uint4)(*(global const uint2 *)address, 0, 0) : *(global const uint4 *)address;
}

INLINE void load_vector(Vector *vector, global const uchar *input, global const uchar *mask, const bool is_aligned)
{
    vector->elements = load_words(input, VECTOR_BYTES, is_aligned);
#ifdef HAVE_MASK
    vector->mask = load_words(mask, VECTOR, is_aligned);
#else
    vector->mask = 0;
#endif
}

/* A vector that does not exist must be 0, and selects nothing. Elements of 8 bits that it does not select become 0. */
INLINE void apply_mask(Vector *vector, bool exists, const LineJob *job)
{
#ifdef HAVE_MASK
    const uint4 mask = vector->mask;
    const uint inverted = exists && job->filter.invert_mask != 0 ? UINT_MAX : 0;
    const uint4 selection =
        (uint4)(nonzero_bytes(mask.x), nonzero_bytes(mask.y), nonzero_bytes(mask.z), nonzero_bytes(mask.w)) ^ inverted;
    vector->mask = selection & 0x01010101u;
#if ELEMENT_BITS == 8
    vector->elements &= selection;
#endif
#else
    vector->mask = exists ? 0x01010101u : 0;
#endif
}

INLINE uint word_in(uint4 words, const uint i)
{
    return i < 2 ? (i == 0 ? words.x : words.y) : (i == 2 ? words.z : words.w);
}

// Mesa's compiler finds a Mali's byte selectors in these forms, and not in shifts.
INLINE uchar byte_in(uint4 words, const uint i)
{
    const uchar4 bytes = as_uchar4(word_in(words, i / 4));
    return i % 4 < 2 ? (i % 4 == 0 ? bytes.x : bytes.y) : (i % 4 == 2 ? bytes.z : bytes.w);
}

INLINE element_t element_in(const Vector *vector, const uint i)
{
#if ELEMENT_BITS == 8
    return byte_in(vector->elements, i);
#elif ELEMENT_BITS == 16
    const ushort2 halves = as_ushort2(word_in(vector->elements, i / 2));
    return i % 2 == 0 ? halves.x : halves.y;
#else
    return word_in(vector->elements, i);
#endif
}

INLINE uchar mask_in(const Vector *vector, const uint i)
{
    return byte_in(vector->mask, i);
}

#ifndef ACROSS_LINES
INLINE offset_t run_offset(const LineJob *job, const FullView *view, uint position, const uint bytes)
{
#ifdef SEVERAL_AXES
    return position_offset(job, view, position);
#else
    return (offset_t)position * bytes;
#endif
}

/* As load_chunk(), for a whole chunk of aligned vectors. */
INLINE void load_runs(Chunk *chunk, const Line *line, const LineJob *job, uint first)
{
    FOR_UNROLLED(run, CHUNK / RUN)
    {
        const uint position = position_in_chunk(job, first, run * RUN);
        Vector vector;
        load_vector(&vector, line->input + run_offset(job, &job->input, position, ELEMENT_BYTES),
                    line->mask + run_offset(job, &job->mask, position, 1), true);
        apply_mask(&vector, true, job);
        FOR_UNROLLED(i, RUN)
        {
            put_value(chunk, run * RUN + i, element_in(&vector, i), mask_in(&vector, i) != 0, line, job, position + i);
        }
    }
}
#endif

#endif
