/* Measures the noise in blocks that are spread over a frame of a dense video, each around one query of a search.
 *
 * The options are those of video/noise_curve.h, and -DSTEP.
 */
#include "shared/patch_matches.h"
#include "video/noise_curve.h"

// The side of a block, without the border that its differences need.
#define SIDE 10
// The mean of |x| for a normal x of deviation 1.
#define MEAN_MAGNITUDE 0.7978846f

INLINE int2 query_of(const NoiseJob *job, uint sample)
{
    const uint query = (ulong)sample * job->step >> 16;
    return (int2)(query % job->search.columns, query / job->search.columns);
}

INLINE global const element_t *pixel_at(const AverageJob *job, global const element_t *frames, int frame, int2 at)
{
    return frames + (((size_t)frame * job->height + at.y) * job->width + at.x) * CHANNELS;
}

/* The second difference along x of those along y cancels planes, and edges along either axis. It multiplies the
 * deviation of white noise by 6.
 */
INLINE float residual_at(global const element_t *centre, long across, long down, int exponent)
{
    float residual = 0;
    FOR_UNROLLED(i, 9)
    {
        const element_t other = centre[((int)i % 3 - 1) * across + ((int)i / 3 - 1) * down];
        residual += (i % 2 == 0 ? 1 : -2) * difference_or_nan(other, *centre, exponent);
    }
    return fabs(residual);
}

/* From one channel's residuals. Each further round leaves out those far above the last mean, such as a star's.
 *
 * It is 0 for a block that is mostly constant, and NaN for one that is mostly without values.
 */
INLINE float spatial_deviation(global const element_t *block, int side, long width, int spacing, int rounds,
                               int exponent)
{
    float mean = INFINITY;
    NO_UNROLL for (int round = 0; round < rounds; ++round)
    {
        float sum = 0;
        int count = 0;
        int zeros = 0;
        NO_UNROLL for (int y = 0; y < side; ++y)
        {
            NO_UNROLL for (int x = 0; x < side; ++x)
            {
                const float residual = residual_at(block + (y * width + x) * CHANNELS, spacing * CHANNELS,
                                                   spacing * width * CHANNELS, exponent);
                const bool is_kept = residual < 4.5f * mean;
                sum += is_kept ? residual : 0;
                count += is_kept ? 1 : 0;
                zeros += residual == 0 ? 1 : 0;
            }
        }
        if (2 * zeros > count || 3 * count < side * side)
        {
            return 2 * zeros > count ? 0 : NAN;
        }
        const float before = mean;
        mean = sum / count;
        if (mean > 0.9f * before)
        {
            break;
        }
    }
    return mean / (6 * MEAN_MAGNITUDE);
}

/* From what is left of two blocks' difference, once an offset and a shift of under a pixel have been fitted to it. */
INLINE float variance_between(global const element_t *a, global const element_t *b, int side, long width, int exponent)
{
    const long down = width * CHANNELS;
    const float first = difference_or_nan(*a, *b, exponent);
    // Of the difference and of the gradients along x and y.
    float4 sums = 0;
    float4 squares = 0;
    float4 products = 0;
    NO_UNROLL for (int y = 0; y < side; ++y)
    {
        NO_UNROLL for (long i = y * down; i < y * down + side * CHANNELS; i += CHANNELS)
        {
            const float4 terms = (float4)(difference_or_nan(a[i], b[i], exponent) - first,
                                          difference_or_nan(a[i + CHANNELS], a[i - CHANNELS], exponent) +
                                              difference_or_nan(b[i + CHANNELS], b[i - CHANNELS], exponent),
                                          difference_or_nan(a[i + down], a[i - down], exponent) +
                                              difference_or_nan(b[i + down], b[i - down], exponent),
                                          0);
            sums += terms;
            squares += terms * terms;
            products += terms * terms.yzxw;
        }
    }
    const float count = side * side;
    squares -= sums / count * sums;
    products -= sums / count * sums.yzxw;
    // The gradient along y counts only as far as that along x does not explain it.
    const float2 by_x = squares.y > 0 ? (float2)(products.x, products.y) / squares.y : 0;
    const float rest_of_y = squares.z - by_x.y * products.y;
    const float product = products.z - by_x.y * products.x;
    const float by_y = rest_of_y > 1e-3f * squares.z ? product / rest_of_y : 0;
    const float rest = squares.x - by_x.x * products.x - by_y * product;
    return (rest < 0 ? 0 : rest) / (2 * (count - 3));
}

/* A block's own best match has noise that happens to be like its own, and would show too little. So the block moves as
 * its neighbour's best match in another frame does. The frame is negative if there is none.
 */
INLINE int4 match_of(const NoiseJob *job, global const int *positions, int2 query, int2 corner, int side)
{
    const int columns = job->search.columns;
    const int apart = ((PATCH + SIDE) / 2 + STEP) / STEP;
    query.x = clamp(query.x + (2 * query.x < columns ? apart : -apart), 0, columns - 1);
    NO_UNROLL for (int k = 1; k < job->search.best; ++k)
    {
        global const int *const match = positions + 3 * (((size_t)query.y * columns + query.x) * job->search.best + k);
        const int2 moved = corner + (int2)(match[2], match[1]) - query * STEP;
        if (match[0] >= 0 && match[0] != job->search.own && min(moved.x, moved.y) >= 1 && moved.x + side < job->width &&
            moved.y + side < job->height)
        {
            return (int4)(moved.x, moved.y, match[0], 0);
        }
    }
    return -1;
}

/* A work-item takes one measure of one block, as the root of its mean square over the channels. */
kernel void measure_noise(NoiseJob job, global const element_t *restrict frames, global const int *restrict positions,
                          global const VideoScale *restrict scale, global NoiseSamples *restrict samples)
{
    const uint sample = get_global_id(0);
    const int measure = get_global_id(1);
    if (sample >= job.samples)
    {
        return;
    }
    const int2 size = (int2)(job.width, job.height);
    const int side = min(min(size.x, size.y) - 2, SIDE);
    const int spacing = min(measure == WIDE ? 4 : (measure == WIDER ? 8 : 1), (min(size.x, size.y) - side) / 2);
    const int2 query = query_of(&job, sample);
    const int2 corner = clamp(query * STEP + (PATCH - side) / 2, (int2)(spacing), size - side - spacing);
    const int4 match = measure == BETWEEN && side > 2 ? match_of(&job, positions, query, corner, side) : -1;
    float variance = measure == BETWEEN && match.z < 0 ? INFINITY : 0;
    NO_UNROLL for (int channel = 0; channel < CHANNELS; ++channel)
    {
        global const element_t *const block = pixel_at(&job.search, frames, job.search.own, corner) + channel;
        if (measure != BETWEEN)
        {
            const float deviation =
                spatial_deviation(block, side, job.search.width, spacing, measure == FINE ? 8 : 1, exponent_in(scale));
            variance += deviation * deviation;
        }
        else if (match.z >= 0)
        {
            variance +=
                variance_between(block, pixel_at(&job.search, frames, match.z, (int2)(match.x, match.y)) + channel,
                                 side, job.search.width, exponent_in(scale));
        }
    }
    samples->measures[measure][sample] = variance < INFINITY ? sqrt(variance / CHANNELS) : INFINITY;
}

/* One work-item. Levels count from a value of the flattest block, which is surely no code for missing data. */
kernel void choose_origin(NoiseJob job, global const element_t *restrict frames,
                          global const VideoScale *restrict scale, global NoiseSamples *restrict samples,
                          global NoiseCurve *restrict curve)
{
    uint flattest = 0;
    uint constant_blocks = 0;
    float least = INFINITY;
    for (uint i = 0; i < job.samples; ++i)
    {
        const bool is_constant = samples->measures[FINE][i] == 0;
        const float texture = samples->measures[FINE][i] + samples->measures[WIDE][i];
        constant_blocks += is_constant ? 1 : 0;
        flattest = !is_constant && texture < least ? i : flattest;
        least = !is_constant && texture < least ? texture : least;
    }
    samples->constant_blocks = constant_blocks;
    curve->origin = *pixel_at(&job.search, frames, job.search.own, query_of(&job, flattest) * STEP + PATCH / 2);
    curve->exponent = exponent_in(scale);
}

kernel void measure_levels(NoiseJob job, global const element_t *restrict frames,
                           global const NoiseCurve *restrict curve, global NoiseSamples *restrict samples)
{
    const uint sample = get_global_id(0);
    if (sample < job.samples)
    {
        const int2 corner = query_of(&job, sample) * STEP;
        const float level = level_of(pixel_at(&job.search, frames, job.search.own, corner), job.search.width, curve);
        const float fine = samples->measures[FINE][sample];
        // Black bars and saturated areas say nothing of the noise elsewhere.
        samples->measures[LEVEL][sample] = fine > 0 && fine < INFINITY && isfinite(level) ? level : INFINITY;
    }
}
