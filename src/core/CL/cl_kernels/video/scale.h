/* The power of two that brings F32 or F64 frames into the range where a float holds their squared differences.
 *
 * Scaling by it is exact, so it changes no result that was in range. Mirrored by PatchSearchPlan::scale_bytes.
 */
#ifndef CLSTAT_VIDEO_SCALE_H
#define CLSTAT_VIDEO_SCALE_H

#include "common/helpers.h"

// A bin counts the differences of 8 powers of two, and the bins cover those of F64.
#define BIN_WIDTH 8
#define SCALE_BINS 272

/* All but the exponent is 0 between runs. */
typedef struct
{
    int exponent;              // staged values are the video's times 2 to this power
    uint is_unusual;           // some value of F32 is so large or small that the exponent may not be 0
    uint votes[2][SCALE_BINS]; // of differences between like values, and of steps between unlike ones
} Scale;

/* A deviation of value * 2^exponent. Mirrored in CLNoiseLevelKernel.h. */
typedef struct
{
    float value;
    int exponent;
} NoiseLevel;

#endif
