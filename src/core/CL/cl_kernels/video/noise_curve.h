/* Looks up the noise of a patch. The options are those of common/element.h, and -DCHANNELS and -DPATCH. */
#ifndef CLSTAT_VIDEO_NOISE_CURVE_H
#define CLSTAT_VIDEO_NOISE_CURVE_H

#include "shared/noise.h"
#include "video/value.h"

#define LEVEL_GRID (PATCH < 4 ? PATCH : 4)

INLINE float difference_or_nan(element_t a, element_t b, int exponent)
{
#ifdef IS_FLOAT
    return a == NO_VALUE || b == NO_VALUE ? NAN : difference_of(a, b, exponent);
#else
    return difference_of(a, b, exponent);
#endif
}

/* The mean of all channels on a grid of pixels, in a dense frame. */
INLINE float level_of(global const element_t *patch, size_t width, global const NoiseCurve *curve)
{
    const element_t origin = curve->origin;
    const int exponent = curve->exponent;
    float sum = 0;
    NO_UNROLL for (uint row = 0; row < LEVEL_GRID; ++row)
    {
        global const element_t *const values = patch + (2 * row + 1) * PATCH / (2 * LEVEL_GRID) * width * CHANNELS;
        FOR_UNROLLED(i, LEVEL_GRID * CHANNELS)
        {
            const uint x = (2 * (i / CHANNELS) + 1) * PATCH / (2 * LEVEL_GRID);
            sum += difference_or_nan(values[x * CHANNELS + i % CHANNELS], origin, exponent);
        }
    }
    return sum / (LEVEL_GRID * LEVEL_GRID * CHANNELS);
}

INLINE float deviation_of(global const element_t *patch, size_t width, global const NoiseCurve *curve)
{
    if (curve->knots <= 1)
    {
        return curve->typical;
    }
    const float level = level_of(patch, width, curve);
    if (!isfinite(level))
    {
        return curve->typical;
    }
    int below = 0;
    NO_UNROLL for (int step = NOISE_KNOTS / 2; step != 0; step /= 2)
    {
        below += below + step < curve->knots && curve->levels[below + step] <= level ? step : 0;
    }
    const float rise = fmax(level - curve->levels[below], 0);
    if (below + 1 == curve->knots)
    {
        return sqrt(curve->variances[below] + curve->slope * rise);
    }
    const float share = rise == 0 ? 0 : rise / (curve->levels[below + 1] - curve->levels[below]);
    return sqrt(mix(curve->variances[below], curve->variances[below + 1], share));
}

#endif
