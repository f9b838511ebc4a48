/* Non-local means over the matches of a search, in a dense video whose queries cover every pixel.
 *
 * Each pixel gathers from the patches that cover it, so nothing is accumulated across work-items, and the result has
 * the same bits in every run. The options are those of common/element.h, and:
 *
 * -DCHANNELS, -DPATCH, -DSTEP  as in the search
 * -DRUN  pixels of a row that a work-item takes; it divides PATCH and STEP
 * -DDOWN  they are pixels of a column, so that neighbouring work-items fetch neighbouring pixels
 * -DWHOLE_NUMBERS  F64 is rounded as integers are
 */
#include "shared/patch_matches.h"
#include "video/noise_curve.h"

#if defined(IS_FLOAT) || ELEMENT_BITS == 32
typedef float distance_t;
#elif ELEMENT_BITS == 16
typedef ulong distance_t;
#else
typedef uint distance_t;
#endif

#ifdef DOWN
#define RUN_X 0
#define RUN_Y 1
#else
#define RUN_X 1
#define RUN_Y 0
#endif

INLINE float weight_of(distance_t distance, float sigma, float tolerance)
{
    // Two noisy copies of one patch differ by twice the variance in each value; only the excess counts against them.
    const float excess = (float)distance / (PATCH * PATCH * CHANNELS) / sigma / sigma - 2;
    if (excess <= 0)
    {
        return 1;
    }
    const float exponent = excess / tolerance;
    return exponent < 10 ? exp(-exponent) : 0;
}

kernel void weigh_matches(AverageJob job, global const element_t *restrict frames, global const int *restrict positions,
                          global const distance_t *restrict distances, global const NoiseCurve *restrict curve,
                          global const VideoScale *restrict scale, MatchWeighting weighting,
                          global WeightedMatch *restrict matches)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= job.columns)
    {
        return;
    }
    const size_t first = ((size_t)row * job.columns + column) * job.best;
    frames += (((size_t)job.own * job.height + row * STEP) * job.width + column * STEP) * CHANNELS;
    const float deviation = deviation_of(frames, job.width, curve);
    const float noise = ldexp(deviation, exponent_in(scale) - curve->exponent) *
                        (weighting.noise_fraction + weighting.if_smooth * curve->smoothness);
    // Where patches overlap, the one that allows for less noise has the closer matches, and counts for more.
    const float quietness = curve->knots <= 1 ? 1 : clamp(curve->typical / deviation, 0x1p-5f, 0x1p5f);
    const float own_weight = quietness * quietness;
    float total = own_weight;
    for (int k = 1; k < job.best; ++k)
    {
        const int3 match = vload3(first + k, positions);
        const long rows = (long)(match.x - job.own) * job.height + match.y - row * STEP;
        const WeightedMatch weighted = {
            (rows * job.width + match.z - column * STEP) * CHANNELS,
            match.x < 0 ? 0 : own_weight * weight_of(distances[first + k], noise, weighting.tolerance)};
        matches[first + k] = weighted;
        total += weighted.weight;
    }
    // The query itself adds nothing to a sum of differences, so its entry holds the total.
    const WeightedMatch sum = {0, total};
    matches[first] = sum;
}

/* A patch counts less towards its edges, which hides the seams between patches. */
INLINE float taper(int at)
{
    return min(at + 1, PATCH - at) + 0.125f * PATCH;
}

INLINE element_t add_to(element_t element, float change, int exponent)
{
#if defined(WHOLE_NUMBERS)
    return isfinite(change) ? changed_by(element, rint(ldexp(change, -exponent)), 0) : element;
#elif defined(IS_FLOAT)
    return isfinite(change) ? changed_by(element, change, exponent) : element;
#else
#ifdef IS_SIGNED
    const long lowest = -((long)1 << (ELEMENT_BITS - 1));
#else
    const long lowest = 0;
#endif
    return clamp(number_of(element) + (long)rint(change), lowest, lowest + ((long)1 << ELEMENT_BITS) - 1);
#endif
}

/* From the first element of a run to element i. */
INLINE long element_of_run(const AverageJob *job, const int i)
{
    return i % CHANNELS + i / CHANNELS * (RUN_X + RUN_Y * (long)job->width) * CHANNELS;
}

/* The output is frame output.first. Sums are of differences from the pixel itself, so flat areas stay exact. */
kernel void average_patches(AverageJob job, global const element_t *restrict frames,
                            global const WeightedMatch *restrict matches, global const VideoScale *restrict scale,
                            Video output, global uchar *restrict pixels, int first_row, int end_row)
{
    const int x = get_global_id(0) * (RUN_X ? RUN : 1);
    const int y = first_row + get_global_id(1) * (RUN_Y ? RUN : 1);
    if (x >= output.width || y >= end_row)
    {
        return;
    }
    global const element_t *const own = frames + (((size_t)job.own * job.height + y) * job.width + x) * CHANNELS;

    const int exponent = exponent_in(scale);
    element_t centre[RUN * CHANNELS];
    float changes[RUN * CHANNELS];
    float totals[RUN * CHANNELS];
    UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
    {
        centre[i] = own[element_of_run(&job, i)];
        changes[i] = 0;
        totals[i] = 0;
    }

    for (int row = max(y - PATCH + STEP, 0) / STEP; row <= min(y / STEP, job.rows - 1); ++row)
    {
        for (int column = max(x - PATCH + STEP, 0) / STEP; column <= min(x / STEP, job.columns - 1); ++column)
        {
            global const WeightedMatch *const list = matches + ((size_t)row * job.columns + column) * job.best;
            float sums[RUN * CHANNELS] = {0};
            // Matches are sorted, so none has any weight after one that has none.
            NO_UNROLL for (int k = 1; k < job.best && list[k].weight > 0; ++k)
            {
                const WeightedMatch weighted = list[k];
                UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
                {
                    sums[i] += weighted.weight *
                               difference_of(own[weighted.offset + element_of_run(&job, i)], centre[i], exponent);
                }
            }
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
            {
                const float weight =
                    taper(y + i / CHANNELS * RUN_Y - row * STEP) * taper(x + i / CHANNELS * RUN_X - column * STEP);
                changes[i] += weight * sums[i];
                totals[i] += weight * list[0].weight;
            }
        }
    }

    UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
    {
        const int out_x = x + i / CHANNELS * RUN_X;
        const int out_y = y + i / CHANNELS * RUN_Y;
        if (RUN_X ? out_x < output.width : out_y < end_row)
        {
            const ulong offset = pixel_in(&output, out_x, out_y, output.first) + i % CHANNELS * ELEMENT_BYTES;
            store_bits(pixels + offset, add_to(centre[i], changes[i] / totals[i], exponent), ELEMENT_BYTES);
        }
    }
}
