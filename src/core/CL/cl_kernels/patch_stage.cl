/* Copies the frames of a search into the layout of video/staged.h, whose options it takes with common/element.h's.
 *
 * -DRUN  pixels of a column that a work-item of stage_frames takes
 *
 * F64 is left to patch_scale.cl.
 */
#include "video/half_range.h"
#include "video/staged.h"
#include "video/value.h"

/* The range of the finite values, for a search in half precision. A work-item takes a run of a row. */
kernel void measure_range(PatchJob job, Video video, global const uchar *restrict frames, global uint *range, int run)
{
    const int first = get_global_id(0) * run;
    uint2 ends = 0;
    for (int x = first; x < min(first + run, job.width); ++x)
    {
        global const uchar *pixel = frames + pixel_in(&video, x, get_global_id(1), job.first_frame + get_global_id(2));
        UNROLL for (int channel = 0; channel < CHANNELS; ++channel)
        {
            const float value = read_value(pixel + channel * ELEMENT_BYTES);
            ends = isfinite(value) ? max(ends, (uint2)(~key_of_float(value), key_of_float(value))) : ends;
        }
    }
    if (ends.y != 0)
    {
        atomic_max(range, ends.x);
        atomic_max(range + 1, ends.y);
    }
}

INLINE element_t read_unsigned(global const uchar *bytes)
{
#ifdef IS_SIGNED
    return read_element(bytes) ^ (element_t)1 << (ELEMENT_BITS - 1);
#else
    return read_element(bytes);
#endif
}

/* Whether the square of a difference between such values may leave a float's range. */
INLINE bool is_unusual(uint bits)
{
    const uint magnitude = bits & 0x7FFFFFFFu;
    return (magnitude != 0 && magnitude < as_uint(0x1p-39f)) ||
           (magnitude >= as_uint(0x1p48f) && magnitude < as_uint(INFINITY));
}

/* The range is that of video/half_range.h, or for F32 a VideoScale. */
INLINE void stage_pixel(const PatchJob *job, global const uchar *pixel, bool is_whole, global staged_t *staged,
                        global uint *range, float largest_difference)
{
#ifdef PACKED
    uint word = 0;
    UNROLL for (int channel = 0; channel < CHANNELS; ++channel)
    {
        word |= (uint)read_unsigned(pixel + channel) << 8 * channel;
    }
    *staged = word;
#else
    UNROLL for (int channel = 0; channel < CHANNELS; ++channel)
    {
        global const uchar *element = pixel + channel * ELEMENT_BYTES;
#if defined(HALVES)
        const float2 ends = halved_ends(range);
        const float centred = read_value(element) - (ends.x + ends.y);
        staged[channel * plane_pitch(job)] = (half)ldexp(centred, half_exponent(range, largest_difference));
#elif defined(HAS_ANY_SCALE)
        const uint bits = load_element(element, is_whole);
        staged[channel * plane_pitch(job)] = as_float(bits);
        if (is_unusual(bits))
        {
            ((global VideoScale *)range)->is_unusual = 1;
        }
#elif defined(FLOATS)
        staged[channel * plane_pitch(job)] = read_value(element);
#else
        staged[channel * plane_pitch(job)] = read_unsigned(element);
#endif
    }
#endif
}

kernel void stage_frames(PatchJob job, Video video, global const uchar *restrict frames,
                         global staged_t *restrict staged, global uint *range, float largest_difference, int rows_above)
{
    const int x = get_global_id(0);
    const int first = (int)get_global_id(1) * RUN - rows_above;
    const int slot = get_global_id(2);
    if (x >= job.width)
    {
        return;
    }
    global const uchar *pixel = frames + pixel_in(&video, x, max(first, 0), job.first_frame + slot);
    staged += staged_index(&job, slot, x, first);

    // Grey bytes move up through a word. Rows beyond the frame repeat its edge.
    uint word = 0;
    UNROLL for (int i = 0; i < ROWS_IN_WORD - 1; ++i)
    {
        word = word >> 8 | (uint)read_unsigned(pixel) << 24;
        pixel += (uint)(first + i) < job.height - 1u ? video.layout.stride_y : 0;
    }
    for (int i = 0; i < RUN && (i == 0 || first + i < job.height); ++i, staged += row_pitch(&job))
    {
#if ROWS_IN_WORD == 1
        stage_pixel(&job, pixel, is_aligned(frames, &video.layout, ELEMENT_BYTES), staged, range, largest_difference);
#else
        word = word >> 8 | (uint)read_unsigned(pixel) << 24;
        *staged = word;
#endif
        pixel += (uint)(first + i + ROWS_IN_WORD - 1) < job.height - 1u ? video.layout.stride_y : 0;
    }
}
