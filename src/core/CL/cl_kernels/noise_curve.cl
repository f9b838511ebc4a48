/* Makes a curve of noise against brightness from the blocks of noise_samples.cl.
 *
 * The blocks are sorted by level and shared evenly among the knots. Texture only ever adds to a measure, so each knot
 * goes by its flattest blocks.
 */
#include "common/helpers.h"
#include "shared/noise.h"

#define FOR_KNOTS(k) NO_UNROLL for (int k = 0; k < knots; ++k)

INLINE int count_knots(global const NoiseSamples *samples)
{
    return clamp((int)samples->usable / SAMPLES_PER_KNOT, 1, NOISE_KNOTS);
}

/* The start of a knot's share of the blocks, and their number. It is below twice SAMPLES_PER_KNOT. */
INLINE uint2 share_of(global const NoiseSamples *samples, uint knot)
{
    const uint knots = count_knots(samples);
    const uint start = knot * samples->usable / knots;
    return (uint2)(start, knot < knots ? (knot + 1) * samples->usable / knots - start : 0);
}

INLINE uint comes_before(float a, uint place_of_a, float b, uint place_of_b)
{
    return (a < b) | ((a == b) & (place_of_a < place_of_b));
}

kernel void sort_by_level(uint count, global NoiseSamples *samples)
{
    const uint sample = get_global_id(0);
    if (sample >= count)
    {
        return;
    }
    const float level = samples->measures[LEVEL][sample];
    uint rank = 0;
    for (uint i = 0; i < count; ++i)
    {
        rank += comes_before(samples->measures[LEVEL][i], i, level, sample);
    }
    samples->by_level[rank] = sample;
    if (sample == 0)
    {
        uint usable = 0;
        for (uint i = 0; i < count; ++i)
        {
            usable += samples->measures[LEVEL][i] < INFINITY ? 1 : 0;
        }
        samples->usable = usable;
    }
}

INLINE float texture_of(global const NoiseSamples *samples, uint sample)
{
    return samples->measures[WIDE][sample] + samples->measures[WIDER][sample];
}

/* A work-item takes a block of a knot. */
kernel void sort_by_flatness(global NoiseSamples *samples)
{
    const uint2 share = share_of(samples, get_global_id(1));
    if (get_global_id(0) >= share.y)
    {
        return;
    }
    global const uint *const blocks = samples->by_level + share.x;
    const uint own = blocks[get_global_id(0)];
    const float texture = texture_of(samples, own);
    uint rank = 0;
    for (uint i = 0; i < share.y; ++i)
    {
        rank += comes_before(texture_of(samples, blocks[i]), blocks[i], texture, own);
    }
    samples->by_flatness[share.x + rank] = own;
}

/* A work-item takes a measure of a block of a knot. */
kernel void take_medians(global NoiseSamples *samples)
{
    const uint place = get_global_id(0);
    const uint knot = get_global_id(1);
    const uint measure = get_global_id(2);
    const uint2 share = share_of(samples, knot);
    if (place >= share.y)
    {
        return;
    }
    global const uint *const blocks = samples->by_flatness + share.x;
    const uint flattest = max(2 * share.y / 5, 1u);
    const float value = samples->measures[measure][blocks[place]];
    uint2 ranks = 0;
    for (uint i = 0; i < share.y; ++i)
    {
        const uint is_before = comes_before(samples->measures[measure][blocks[i]], i, value, place);
        ranks += (uint2)(i < flattest ? is_before : 0, is_before);
    }
    if (place < flattest && ranks.x == flattest / 2)
    {
        samples->of_flattest[measure][knot] = value;
    }
    if (ranks.y == share.y / 2)
    {
        samples->of_all[measure][knot] = value;
    }
}

INLINE float median_of(global const float *values, int knots)
{
    float median = 0;
    FOR_KNOTS(k)
    {
        int rank = 0;
        FOR_KNOTS(other)
        {
            rank += comes_before(values[other], other, values[k], k);
        }
        median = rank == knots / 2 ? values[k] : median;
    }
    return median;
}

INLINE float texture_at(global const NoiseSamples *samples, int knot)
{
    return 0.5f * (samples->of_flattest[WIDE][knot] + samples->of_flattest[WIDER][knot]);
}

/* Near 1 where two measures agree, and soon 0 where texture or a bad match adds to one of them. */
INLINE float trust_in(float a, float b)
{
    const float share = a + b < INFINITY ? fmin(a, b) / fmax(a, b) : 0;
    const float fourth = share * share * share * share;
    return fmax(fourth * fourth, 1e-20f);
}

/* The geometric mean of a ratio, weighted by trust. */
INLINE float typical_ratio(global const NoiseSamples *samples, int knots, int above, int below)
{
    float sum = 0;
    float weights = 0;
    FOR_KNOTS(k)
    {
        const float logarithm = native_log2(samples->of_flattest[above][k] / samples->of_flattest[below][k]);
        sum += isfinite(logarithm) ? samples->trust[k] * logarithm : 0;
        weights += isfinite(logarithm) ? samples->trust[k] : 0;
    }
    return weights > 0 ? native_exp2(sum / weights) : 1;
}

/* The measure that shows all of the noise. Demosaicing and compression smooth it, and so hide most of it from FINE. */
INLINE int choose_measure(global NoiseSamples *samples, int knots, float *seen_by_fine)
{
    global const float(*const flat)[NOISE_KNOTS] = samples->of_flattest;
    const int coarse = median_of(flat[BETWEEN], knots) < INFINITY ? BETWEEN : WIDE;
    FOR_KNOTS(k)
    {
        const float texture = coarse == WIDE ? flat[WIDER][k] : texture_at(samples, k);
        samples->trust[k] = trust_in(fmax(flat[FINE][k], flat[coarse][k]), texture);
    }
    *seen_by_fine = typical_ratio(samples, knots, FINE, coarse);
    if (coarse == BETWEEN)
    {
        return *seen_by_fine < 0.75f ? BETWEEN : FINE;
    }
    // A single image's texture can look like smoothed noise. But it keeps growing with distance, or it is most of the
    // picture's contrast.
    const float contrast = flat[LEVEL][knots - 1 - knots / 8] - flat[LEVEL][knots / 8];
    const bool is_noise =
        typical_ratio(samples, knots, WIDER, WIDE) < 1.25f && median_of(flat[WIDE], knots) < 0.25f * contrast;
    return *seen_by_fine < 0.6f && is_noise ? WIDE : FINE;
}

/* Fits shot and read noise, a straight line, to the trusted knots, and brings the others down to it. Returns its slope.
 */
INLINE float follow_line(global const float *trust, global NoiseCurve *curve, int knots)
{
    float most = 0;
    float least_variance = INFINITY;
    FOR_KNOTS(k)
    {
        most = fmax(most, trust[k]);
        least_variance = fmin(least_variance, curve->variances[k]);
    }
    // Of the level and the variance.
    float2 mean = 0;
    float2 moments = 0;
    float total = 0;
    FOR_KNOTS(k)
    {
        if (trust[k] > 0.05f * most)
        {
            const float weight = trust[k] / most * (least_variance / curve->variances[k]);
            const float2 point = (float2)(curve->levels[k], curve->variances[k]);
            const float before = point.x - mean.x;
            total += weight;
            mean += (point - mean) * (weight / total);
            moments += (point - mean) / least_variance * (weight * before);
        }
    }
    // A slope that may be chance would be far off at a star's level.
    const float fitted = moments.y / moments.x;
    const float slope = fitted * sqrt(moments.x / total * least_variance) > 0.12f * mean.y ? fitted : 0;
    FOR_KNOTS(k)
    {
        const float line = fmax(mean.y + slope * (curve->levels[k] - mean.x), least_variance);
        const float own = curve->variances[k];
        const float share = trust[k] > 0.05f * most ? trust[k] / most : 0;
        // Too low a variance costs far more than too high a one, so dips are filled too.
        curve->variances[k] = own > line ? mix(line, own, share) : fmin(line, 1.5f * own);
    }
    return slope;
}

/* One work-item. */
kernel void fit_noise_curve(global NoiseSamples *samples, global NoiseCurve *curve)
{
    const int knots = count_knots(samples);
    // A frame that is nearly all constant has no noise.
    if (samples->usable <= samples->constant_blocks / 7)
    {
        curve->knots = 0;
        curve->typical = 0;
        curve->smoothness = 0;
        return;
    }
    global const float(*const flat)[NOISE_KNOTS] = samples->of_flattest;
    float seen_by_fine = 1;
    const int measure = choose_measure(samples, knots, &seen_by_fine);
    FOR_KNOTS(k)
    {
        const float deviation = fmax(flat[FINE][k], fmin(flat[measure][k], 1.15f * texture_at(samples, k)));
        curve->levels[k] = flat[LEVEL][k];
        curve->variances[k] = deviation * deviation;
        if (measure == FINE)
        {
            samples->trust[k] = trust_in(deviation, texture_at(samples, k));
        }
        else if (measure == WIDE)
        {
            samples->trust[k] *= sqrt(trust_in(seen_by_fine * deviation, flat[FINE][k]));
        }
    }
    const float slope = follow_line(samples->trust, curve, knots);

    global float *const ratios = samples->trust;
    float before = curve->variances[0];
    bool has_matches = false;
    FOR_KNOTS(k)
    {
        has_matches |= fmin(flat[BETWEEN][k], samples->of_all[BETWEEN][k]) < INFINITY;
        const float own = curve->variances[k];
        curve->variances[k] = k == 0 || k + 1 == knots ? own : 0.25f * (before + curve->variances[k + 1]) + 0.5f * own;
        before = own;
        ratios[k] = samples->of_all[measure][k] / sqrt(curve->variances[k]);
    }
    // The flattest blocks give the curve's shape. They also have the least noise by chance, so all give its height.
    const float smoothness = measure == FINE ? 0 : fmin(1 - seen_by_fine, measure == WIDE ? 0.5f : 1);
    // In video, noise as smooth as JPEG's leaves most patches without a match in another frame, and WIDE misses some of
    // it.
    const float wide_gain = 1.05f + (has_matches ? 1.2f * fmax(0.33f - seen_by_fine, 0) : 0);
    const float gain =
        measure == WIDE ? wide_gain : clamp(median_of(ratios, knots) * (0.985f + 0.13f * smoothness), 0.9f, 1.25f);
    FOR_KNOTS(k)
    {
        curve->variances[k] *= gain * gain;
    }
    curve->knots = knots;
    curve->typical = sqrt(median_of(curve->variances, knots));
    curve->slope = slope * gain * gain;
    curve->smoothness = smoothness;
}
