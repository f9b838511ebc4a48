/* The search's own copy of the frames, and the arithmetic on it.
 *
 * -DCHANNELS  1 to 4
 * -DBYTES, -DSHORTS, -DWORDS, -DFLOATS or -DHALVES  what is stored. Signed integers are offset to unsigned.
 * -DSPLIT     each F64 is stored as the three floats of parts_of() in video/value.h, in a plane each
 * -DPACKED    bytes are packed into words: a pixel's channels, or a grey pixel and the three below it
 * -DSTRIPS    frames are cut into strips of 32 columns, so that a column's rows lie a constant distance apart.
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

#ifdef PACKED
#define PLANES 1
#else
#define PLANES (CHANNELS * PARTS)
#endif

#if defined(PACKED) && CHANNELS == 1
#define ROWS_IN_WORD 4
#else
#define ROWS_IN_WORD 1
#endif

#if defined(PACKED) || defined(WORDS)
#define STAGED uint
#elif defined(BYTES)
#define STAGED uchar
#elif defined(SHORTS)
#define STAGED ushort
#elif defined(FLOATS)
#define STAGED float
#else
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define STAGED half
#endif
typedef STAGED staged_t;

INLINE int plane_pitch(const PatchJob *job)
{
#ifdef STRIPS
    return STRIP;
#else
    return job->staged_pitch;
#endif
}

INLINE int row_pitch(const PatchJob *job)
{
    return PLANES * plane_pitch(job);
}

/* Places a little outside the frame give other pixels or the guard. In strips, x must be inside. */
INLINE long staged_index(const PatchJob *job, int slot, int x, int y)
{
    const long frame = job->staged_guard + slot * job->staged_frame;
#ifdef STRIPS
    return frame + ((long)((uint)x / STRIP) * (job->height + ROWS_ABOVE) + y) * row_pitch(job) + (uint)x % STRIP;
#else
    return frame + (long)y * row_pitch(job) + x;
#endif
}

#endif
