/* The frames that the video kernels take, and what is known of their values. */
#ifndef CLSTAT_SHARED_VIDEO_H
#define CLSTAT_SHARED_VIDEO_H

#include "layout.h"

BEGIN_SHARED

/* Frames first to end - 1, of which frame t is image t % capacity of a tensor. */
typedef struct
{
    Layout layout;
    int32 width;
    int32 height;
    uint32 channels;
    int32 capacity;
    int32 first;
    int32 end;
} Video;

enum
{
    // A bin counts the differences of 8 powers of two, and the bins cover those of F64.
    SCALE_BIN_WIDTH = 8,
    SCALE_BINS = 272
};

/* The power of two that brings F32 or F64 frames into the range where a float holds their squared differences.
 *
 * Scaling by it is exact, so it changes no result that was in range. All but the exponent is 0 between runs.
 */
typedef struct
{
    int32 exponent;                   // staged values are the video's times 2 to this power
    uint32 is_unusual;                // some value of F32 is so large or small that the exponent may not be 0
    uint32 histograms[2][SCALE_BINS]; // of differences between like values, and of steps between unlike ones
} VideoScale;

END_SHARED

#endif
