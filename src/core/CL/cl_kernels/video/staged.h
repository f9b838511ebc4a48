/* The search's own copy of the frames, and the arithmetic on it.
 *
 * -DCHANNELS  1 to 4
 * -DBYTES, -DSHORTS, -DWORDS, -DFLOATS or -DHALVES  what is stored. Signed integers are offset to unsigned.
 * -DSPLIT     each F64 is stored as the three floats of parts_of() in video/value.h, in a plane each
 * -DSTRIPS    frames are cut into strips of 32 columns, so that a column's rows lie a constant distance apart.
 *             Bytes are then packed into words: a pixel's channels, or a grey pixel and the three below it.
 *             Without it, each row holds its channels one after another.
 *
 * staged_t  what is stored
 */
#ifndef CLSTAT_VIDEO_STAGED_H
#define CLSTAT_VIDEO_STAGED_H

#include "video/job.h"

#ifdef SPLIT
#define PARTS 3
#else
#define PARTS 1
#endif

#if defined(BYTES) && defined(STRIPS)
#define PACKED
#define PLANES 1
#else
#define PLANES (CHANNELS * PARTS)
#endif

#if defined(PACKED) || defined(WORDS)
typedef uint staged_t;
#elif defined(BYTES)
typedef uchar staged_t;
#elif defined(SHORTS)
typedef ushort staged_t;
#elif defined(FLOATS)
typedef float staged_t;
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half staged_t;
#endif

#define STRIP 32
// The words of these rows above a strip hold its first rows of pixels.
#define ROWS_ABOVE 3

INLINE int plane_pitch(const Job *job)
{
#ifdef STRIPS
    return STRIP;
#else
    return job->width;
#endif
}

INLINE int row_pitch(const Job *job)
{
    return PLANES * plane_pitch(job);
}

/* Places a little outside the frame give other pixels or the guard. In strips, x must be inside. */
INLINE long staged_index(const Job *job, int slot, int x, int y)
{
    const long frame = job->staged_guard + slot * job->staged_frame;
#ifdef STRIPS
    return frame + ((long)((uint)x / STRIP) * (job->height + ROWS_ABOVE) + y) * row_pitch(job) + (uint)x % STRIP;
#else
    return frame + (long)y * row_pitch(job) + x;
#endif
}

#endif
