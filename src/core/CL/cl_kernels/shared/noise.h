/* What the denoiser knows of a frame's noise, and what it estimates that from. */
#ifndef CLSTAT_SHARED_NOISE_H
#define CLSTAT_SHARED_NOISE_H

#include "types.h"

BEGIN_SHARED

enum
{
    NOISE_KNOTS = 32,
    SAMPLES_PER_KNOT = 64,
    NOISE_SAMPLES = NOISE_KNOTS * SAMPLES_PER_KNOT
};

/* The noise's variance as a function of brightness, linear between knots. Values are the video's times 2^exponent. */
typedef struct
{
    uint64 origin; // the element that levels count from
    int32 exponent;
    int32 knots;
    float typical;    // the deviation at the median knot
    float slope;      // of the variance, above the last knot
    float smoothness; // 0 for white noise, and up to 1 as neighbouring pixels share more of it
    float unused;
    float levels[NOISE_KNOTS];
    float variances[NOISE_KNOTS];
} NoiseCurve;

/* What is measured of a block. Where it holds only white noise, the first four all give that noise's deviation. */
enum
{
    FINE,    // from neighbouring pixels
    WIDE,    // from pixels 4 apart
    WIDER,   // from pixels 8 apart
    BETWEEN, // from the block's match in another frame; infinite without one
    LEVEL,   // infinite for a block that tells nothing of the noise
    NOISE_MEASURES
};

typedef struct
{
    float measures[NOISE_MEASURES][NOISE_SAMPLES];
    uint32 by_level[NOISE_SAMPLES];
    uint32 by_flatness[NOISE_SAMPLES];              // within each knot's share of by_level
    float of_flattest[NOISE_MEASURES][NOISE_KNOTS]; // medians
    float of_all[NOISE_MEASURES][NOISE_KNOTS];
    float trust[NOISE_KNOTS];
    uint32 usable;
    uint32 constant_blocks;
} NoiseSamples;

END_SHARED

#endif
