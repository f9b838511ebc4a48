/* Applies each channel's Factors. A work-item takes a few pixels of a row; dimension 2 of the launch is the image.
 *
 * The input's options are those of common/element.h, and:
 *
 * -DCHANNELS
 * -DPIXELS        of a work-item: 4, or 1 where the code for four with WideFactors would be too long
 * -DVECTOR_LOADS  four adjacent pixels of up to 32 bits are loaded in vectors
 * -DOUTPUT_BYTES  4 for F32, 2 for F16, 1 for QASYMM8 with or without a sign
 * -DPLANAR        the output has a plane for each channel
 * -DSWAPPED       the first and the third channel change places; with one channel, those images along dimension 2 do
 */
#include "shared/standardize.h"
#include "video/value.h"

#if OUTPUT_BYTES == 4
typedef uint result_t;
typedef uint4 four_results_t;
#elif OUTPUT_BYTES == 2
typedef ushort result_t;
typedef ushort4 four_results_t;
#else
typedef uchar result_t;
typedef uchar4 four_results_t;
#endif

#if ELEMENT_BITS == 32
typedef uint4 four_elements_t;
#elif ELEMENT_BITS == 16
typedef ushort4 four_elements_t;
#elif ELEMENT_BITS == 8
typedef uchar4 four_elements_t;
#endif

#if ELEMENT_BITS == 64 || (ELEMENT_BITS == 32 && !defined(IS_FLOAT))
typedef WideFactors factors_t;

INLINE float standard_of(element_t element, global const WideFactors *factors)
{
#ifdef IS_FLOAT
    if (!is_finite(element))
    {
        return infinity_or_nan(element) * factors->gain;
    }
#endif
    const LongFloat near = add_long_floats(long_float_of(element), load_long_float(&factors->centre), -1);
    const LongFloat offset = add_long_floats(near, load_long_float(&factors->centre_rest), -1);
    const LongFloat standard = multiply_long_floats(offset, load_long_float(&factors->inverse));
#if OUTPUT_BYTES == 2
    // Rounding to F32 first would round twice.
    const ushort bits = nearest_bits(standard, 16);
    return vload_half(0, (const half *)&bits) * factors->gain;
#else
    return as_float((uint)nearest_bits(standard, 32)) * factors->gain;
#endif
}
#else
typedef Factors factors_t;

INLINE float standard_of(element_t element, global const Factors *restrict factors)
{
    float value = value_of(element);
    float scale = factors->scale;
#if ELEMENT_BITS == 32
    // The device may flush subnormals.
    if (magnitude_of(element) < 1u << FRACTION_BITS)
    {
        value = order_of(element) * 0x1p-23f;
        scale *= 0x1p-126f;
    }
#endif
    return (fma(value, scale, -factors->centre) - factors->centre_rest) * factors->inverse;
}
#endif

INLINE result_t result_of(element_t element, global const factors_t *restrict factors, const StandardizeParameters *job)
{
    const float standard = standard_of(element, factors) + 0; // not -0
#if OUTPUT_BYTES == 4
    return as_uint(standard);
#elif OUTPUT_BYTES == 2
    ushort bits;
    vstore_half_rte(standard, 0, (half *)&bits);
    return bits;
#else
    const float step = rint(isnan(standard) ? 0 : standard * job->steps_per_unit) + job->zero_point;
    return (uchar)(int)clamp(step, job->lowest_step, job->lowest_step + 255);
#endif
}

/* Of PIXELS pixels; or of as many as there are, the last of which is repeated. */
INLINE void load_pixels(element_t *elements, global const uchar *first, ulong stride, uint pixels, bool is_whole)
{
#ifdef VECTOR_LOADS
    if (pixels == 4 && stride == CHANNELS * ELEMENT_BYTES && (uint)(size_t)first % sizeof(four_elements_t) == 0)
    {
        FOR_UNROLLED(i, CHANNELS)
        {
            const four_elements_t four = ((global const four_elements_t *)first)[i];
            elements[4 * i] = four.x;
            elements[4 * i + 1] = four.y;
            elements[4 * i + 2] = four.z;
            elements[4 * i + 3] = four.w;
        }
        return;
    }
#endif
    FOR_UNROLLED(pixel, PIXELS)
    {
        FOR_UNROLLED(channel, CHANNELS)
        {
            elements[pixel * CHANNELS + channel] = load_element(first + channel * ELEMENT_BYTES, is_whole);
        }
        first += pixel + 1 < pixels ? stride : 0;
    }
}

/* Of PIXELS pixels, or as many as there are, with a number of results each. */
INLINE void store_pixels(global uchar *first, ulong stride, const result_t *results, const uint lanes, uint pixels)
{
#if PIXELS == 4
    const bool is_dense =
        pixels == 4 && stride == lanes * OUTPUT_BYTES && (uint)(size_t)first % sizeof(four_results_t) == 0;
    if (is_dense)
    {
        FOR_UNROLLED(i, lanes)
        {
            ((global four_results_t *)first)[i] =
                (four_results_t)(results[4 * i], results[4 * i + 1], results[4 * i + 2], results[4 * i + 3]);
        }
        return;
    }
#endif
    FOR_UNROLLED(i, PIXELS * lanes)
    {
        if (i / lanes < pixels)
        {
            store_bits(first + i / lanes * stride + i % lanes * OUTPUT_BYTES, results[i], OUTPUT_BYTES);
        }
    }
}

INLINE uint output_place(uint channel)
{
#ifdef SWAPPED
    return channel % 2 == 0 ? 2 - channel : channel;
#else
    return channel;
#endif
}

kernel void standardize(const StandardizeParameters job, global const uchar *input,
                        global const factors_t *restrict factors, global uchar *output)
{
    const uint x = get_global_id(0) * PIXELS;
    const uint y = get_global_id(1);
    const uint image = get_global_id(2);
    if (x >= job.width || y >= job.height)
    {
        return;
    }
    const uint pixels = min(job.width - x, (uint)PIXELS);
    const bool is_whole = is_aligned(input, &job.input, ELEMENT_BYTES);
    input += offset_in(&job.input, x, y, image % job.depth) + image / job.depth * job.input.stride_w;
    factors += image % job.factor_period * CHANNELS;

    element_t elements[PIXELS * CHANNELS];
    load_pixels(elements, input, job.input.stride_x, pixels, is_whole);
    result_t results[PIXELS * CHANNELS];
    FOR_UNROLLED(i, PIXELS * CHANNELS)
    {
        const uint pixel = i / CHANNELS;
        const uint channel = i % CHANNELS;
        const uint place = CHANNELS == 1 ? 0 : output_place(channel);
#ifdef PLANAR
        results[PIXELS * place + pixel] = result_of(elements[i], factors + channel, &job);
#else
        results[CHANNELS * pixel + place] = result_of(elements[i], factors + channel, &job);
#endif
    }

#ifdef PLANAR
    FOR_UNROLLED(channel, CHANNELS)
    {
        store_pixels(output + offset_in(&job.output, x, y, channel) + image * job.output.stride_w, job.output.stride_x,
                     results + PIXELS * channel, 1, pixels);
    }
#else
    const uint plane = CHANNELS == 1 ? output_place(image % job.depth) : image % job.depth;
    store_pixels(output + offset_in(&job.output, x, y, plane) + image / job.depth * job.output.stride_w,
                 job.output.stride_x, results, CHANNELS, pixels);
#endif
}
