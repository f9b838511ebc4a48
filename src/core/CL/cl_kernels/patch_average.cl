/* Non-local means over the matches of a search, in a dense video whose queries cover every pixel.
 *
 * Each pixel gathers from the patches that cover it, so nothing is accumulated across work-items, and the result has
 * the same bits in every run. The options are those of common/element.h, and:
 *
 * -DCHANNELS, -DPATCH, -DSTEP  as in the search
 * -DRUN  pixels of a row that a work-item takes; it divides PATCH and STEP
 * -DWHOLE_NUMBERS  F64 is rounded as integers are
 */
#include "video/value.h"

#if defined(IS_FLOAT) || ELEMENT_BITS == 32
typedef float distance_t;
#elif ELEMENT_BITS == 16
typedef ulong distance_t;
#else
typedef uint distance_t;
#endif

/* A match's share of its patch's average. */
typedef struct __attribute__((aligned(16)))
{
    long offset; // in elements, from the query to the match
    float weight;
} Share;

typedef struct
{
    float noise_share; // of sigma, that the searched frames hold
    float tolerance;   // the excess, in variances of that noise, at which a weight falls to 1/e
} Weighting;

typedef struct
{
    int columns;
    int rows;
    int best;
    int width; // of the dense video
    int height;
    int own; // the query frame's place in it
} Grid;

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

kernel void weigh_matches(Grid grid, global const int *restrict positions, global const distance_t *restrict distances,
                          global const NoiseLevel *restrict sigma, global const Scale *restrict scale,
                          Weighting weighting, global Share *restrict shares)
{
    const int column = get_global_id(0);
    const int row = get_global_id(1);
    if (column >= grid.columns)
    {
        return;
    }
    const size_t first = ((size_t)row * grid.columns + column) * grid.best;
    const float noise = ldexp(sigma->value, sigma->exponent + exponent_in(scale)) * weighting.noise_share;
    float total = 1;
    for (int k = 1; k < grid.best; ++k)
    {
        const int3 match = vload3(first + k, positions);
        const long rows = (long)(match.x - grid.own) * grid.height + match.y - row * STEP;
        const Share share = {(rows * grid.width + match.z - column * STEP) * CHANNELS,
                             match.x < 0 ? 0 : weight_of(distances[first + k], noise, weighting.tolerance)};
        shares[first + k] = share;
        total += share.weight;
    }
    // The query itself adds nothing to a sum of differences, so its entry holds the total.
    const Share sum = {0, total};
    shares[first] = sum;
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

/* The output is frame output.first. Sums are of differences from the pixel itself, so flat areas stay exact. */
kernel void average_patches(Grid grid, global const element_t *restrict frames, global const Share *restrict shares,
                            global const Scale *restrict scale, Video output, global uchar *restrict pixels,
                            int first_row, int end_row)
{
    const int x = get_global_id(0) * RUN;
    const int y = first_row + get_global_id(1);
    if (x >= output.width || y >= end_row)
    {
        return;
    }
    global const element_t *const own = frames + (((size_t)grid.own * grid.height + y) * grid.width + x) * CHANNELS;

    const int exponent = exponent_in(scale);
    element_t centre[RUN * CHANNELS];
    float changes[RUN * CHANNELS];
    float totals[RUN * CHANNELS];
    UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
    {
        centre[i] = own[i];
        changes[i] = 0;
        totals[i] = 0;
    }

    for (int row = max(y - PATCH + STEP, 0) / STEP; row <= min(y / STEP, grid.rows - 1); ++row)
    {
        for (int column = max(x - PATCH + STEP, 0) / STEP; column <= min(x / STEP, grid.columns - 1); ++column)
        {
            global const Share *const list = shares + ((size_t)row * grid.columns + column) * grid.best;
            float sums[RUN * CHANNELS] = {0};
            // Matches are sorted, so none has any weight after one that has none.
            NO_UNROLL for (int k = 1; k < grid.best && list[k].weight > 0; ++k)
            {
                const Share share = list[k];
                UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
                {
                    sums[i] += share.weight * difference_of(own[share.offset + i], centre[i], exponent);
                }
            }
            UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
            {
                const float weight = taper(y - row * STEP) * taper(x + i / CHANNELS - column * STEP);
                changes[i] += weight * sums[i];
                totals[i] += weight * list[0].weight;
            }
        }
    }

    UNROLL for (int i = 0; i < RUN * CHANNELS; ++i)
    {
        if (x + i / CHANNELS < output.width)
        {
            const ulong offset = pixel_in(&output, x + i / CHANNELS, y, output.first) + i % CHANNELS * ELEMENT_BYTES;
            store_bits(pixels + offset, add_to(centre[i], changes[i] / totals[i], exponent), ELEMENT_BYTES);
        }
    }
}
