/* Reads pixels from a sensor's buffer. A Bayer frame's pixel is a quad, whose channels come in the order of memory.
 *
 * -DCHANNELS
 * -DSAMPLE_BYTES  1 or 2
 * -DBAYER         the channels are two samples from each of two rows
 * -DPACKED_BITS   10 or 12, for MIPI's packing: the high bytes of 4 or 2 samples, then one byte with their low bits
 * -DRUN           the pixels that a work-item takes at once: 1, or 8 in the vectors of a CPU
 */
#ifndef CLSTAT_CAMERA_FRAME_H
#define CLSTAT_CAMERA_FRAME_H

#include "common/plane.h"
#include "shared/camera.h"

#if RUN == 1
typedef uint run_t;
typedef int signed_run_t;
#define LANES_OF_RUN 0u
#define AS_RUN(x) as_uint(x)
#define AS_SIGNED_RUN(x) as_int(x)
// All bits set where a comparison holds.
#define WHERE(condition) ((condition) ? UINT_MAX : 0u)
#define LANE(run, i) (run)
#else
typedef uint8 run_t;
typedef int8 signed_run_t;
#define LANES_OF_RUN ((uint8)(0, 1, 2, 3, 4, 5, 6, 7))
#define AS_RUN(x) as_uint8(x)
#define AS_SIGNED_RUN(x) as_int8(x)
#define WHERE(condition) as_uint8(condition)
#define LANE(run, i) (((const uint *)&(run))[i])
#endif

INLINE uint sum_of_run(run_t run)
{
#if RUN == 1
    return run;
#else
    const uint4 halves = run.lo + run.hi;
    return halves.x + halves.y + halves.z + halves.w;
#endif
}

/* Of the row of samples that has this channel of a row of pixels. */
INLINE global const uchar *row_of(global const uchar *input, const CameraJob *job, uint y, uint channel)
{
#ifdef BAYER
    y = 2 * y + channel / 2;
#endif
    return input + job->input.offset + y * job->input.stride_y;
}

INLINE uint load_sample(global const uchar *row, const CameraJob *job, uint x, uint channel, bool is_whole)
{
#if PACKED_BITS == 10
    const uint place = 2 * (x % 2) + channel % 2;
    row += x / 2 * 5;
    return (uint)row[place] << 2 | (row[4] >> 2 * place & 3);
#elif PACKED_BITS == 12
    row += x * 3;
    return (uint)row[channel % 2] << 4 | (row[2] >> 4 * (channel % 2) & 15);
#else
#ifdef BAYER
    row += (2 * x + channel % 2) * job->input.stride_x;
#else
    row += x * job->input.stride_x + channel * SAMPLE_BYTES;
#endif
    return SAMPLE_BYTES == 1 ? *row : (is_whole ? *(global const ushort *)row : row[0] | (uint)row[1] << 8);
#endif
}

#if RUN == 8
typedef uchar8 __attribute__((aligned(1))) unaligned_uchar8;
typedef uchar16 __attribute__((aligned(1))) unaligned_uchar16;
typedef ushort8 __attribute__((aligned(1))) unaligned_ushort8;
typedef ushort16 __attribute__((aligned(1))) unaligned_ushort16;

/* Whether load_dense_run() can take the frame's runs. */
INLINE bool has_dense_runs(const CameraJob *job)
{
#ifdef BAYER
    return job->input.stride_x == SAMPLE_BYTES;
#else
    return CHANNELS == 1 && job->input.stride_x == SAMPLE_BYTES;
#endif
}

INLINE uint8 load_dense_run(global const uchar *row, uint x, uint channel)
{
    const bool is_odd = channel % 2 != 0;
#if PACKED_BITS == 10
    // The 20 bytes are in two vectors that overlap.
    const uchar16 a = *(global const unaligned_uchar16 *)(row + x / 2 * 5);
    const uchar16 b = *(global const unaligned_uchar16 *)(row + x / 2 * 5 + 4);
    const uchar8 high = is_odd ? (uchar8)(a.s1368, b.s79ce) : (uchar8)(a.s0257, b.s68bd);
    const uint8 shifts = (uint8)(0, 4, 0, 4, 0, 4, 0, 4) + (is_odd ? 2u : 0u);
    return convert_uint8(high) << 2 | (convert_uint8((uchar8)(a.s4499, b.saaff)) >> shifts & 3);
#elif PACKED_BITS == 12
    const uchar16 a = *(global const unaligned_uchar16 *)(row + x * 3);
    const uchar16 b = *(global const unaligned_uchar16 *)(row + x * 3 + 8);
    const uchar8 high = is_odd ? (uchar8)(a.s147a, b.s58be) : (uchar8)(a.s0369, b.s47ad);
    return convert_uint8(high) << 4 | (convert_uint8((uchar8)(a.s258b, b.s69cf)) >> (is_odd ? 4 : 0) & 15);
#elif defined(BAYER) && SAMPLE_BYTES == 1
    const uchar16 pairs = *(global const unaligned_uchar16 *)(row + 2 * x);
    return convert_uint8(is_odd ? pairs.odd : pairs.even);
#elif defined(BAYER)
    const ushort16 pairs = *(global const unaligned_ushort16 *)(row + 4 * x);
    return convert_uint8(is_odd ? pairs.odd : pairs.even);
#elif SAMPLE_BYTES == 1
    return convert_uint8(*(global const unaligned_uchar8 *)(row + x));
#else
    return convert_uint8(*(global const unaligned_ushort8 *)(row + 2 * x));
#endif
}
#endif

/* The place in a row or column that mirrors at its ends without repeating them. It may be one before the start. */
INLINE uint mirrored(int at, uint size)
{
    const int last = size - 1;
    return clamp(last - (int)abs(last - (int)abs(at)), 0, last);
}

/* A run must start at an even pixel, if it has several. Beyond the frame it has the mirror image. */
INLINE run_t load_run(global const uchar *row, const CameraJob *job, uint x, uint channel, bool is_whole)
{
#if RUN == 1
    return load_sample(row, job, x, channel, is_whole);
#else
    if (has_dense_runs(job) && x + RUN <= job->width)
    {
        return load_dense_run(row, x, channel);
    }
    uint samples[RUN];
    FOR_UNROLLED(i, RUN)
    {
        samples[i] = load_sample(row, job, mirrored(x + i, job->width), channel, is_whole);
    }
    return vload8(0, samples);
#endif
}

#endif
