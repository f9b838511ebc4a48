/* Weighted sums over regions that may overlap, with clipping. A group takes a region.
 *
 * It gathers the region's pixels once, and then iterates on its copy of them. The options are those of window/values.h,
 * and -DHAVE_MASK, -DDARK, -DNORMALIZATION, and -DVARIANCE or -DPOISSON for where variances come from.
 */
#include "shared/integrate.h"
#include "window/values.h"

#ifdef CPU
#define FOR_ENTRIES(i, count) for (size_t i = 0; i < (count); ++i)
// This lets the compiler reorder the sums.
#define IN_LANES _Pragma("clang loop vectorize(enable) interleave_count(1)")
#else
#define FOR_ENTRIES(i, count) for (uint i = get_local_id(0); i < (count); i += get_local_size(0))
#define IN_LANES
#endif

#ifdef WIDE
typedef double8 sums_t;
#else
typedef float8 sums_t;
#endif

INLINE real_t real_of_bits(ulong bits)
{
    return as_real((real_bits_t)bits);
}

/* Gives every work-item the group's totals. */
INLINE sums_t add_up(sums_t sums, local sums_t *shared)
{
#ifndef CPU
    const uint item = get_local_id(0);
    NO_UNROLL for (uint width = INTEGRATE_GROUP / 2; width != 0; width /= 2)
    {
        if (item >= width && item < 2 * width)
        {
            shared[item] = sums;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        sums += item < width && item + width < get_local_size(0) ? shared[item + width] : 0;
    }
    if (item == 0)
    {
        shared[0] = sums;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    sums = shared[0];
#endif
    return sums;
}

INLINE ulong place_of(const Layout *layout, uint pixel, uint width, const bool is_dense)
{
    return is_dense ? layout->offset + pixel * layout->stride_x : offset_in(layout, pixel % width, pixel / width, 0);
}

INLINE bool is_one_run(global const uchar *buffer, const Layout *layout, uint width, uint bytes)
{
    return is_aligned(buffer, layout, bytes) && (layout->stride_y == width * layout->stride_x || layout->stride_y == 0);
}

INLINE real_t real_at(global const uchar *buffer, const Layout *layout, uint pixel, uint width, const bool is_dense)
{
    global const uchar *const address = buffer + place_of(layout, pixel, width, is_dense);
#ifdef WIDE
    return is_dense ? *(global const real_t *)address : as_real(vload8(0, address));
#else
    return is_dense ? *(global const real_t *)address : as_real(vload4(0, address));
#endif
}

typedef struct
{
    global const uchar *input;
    global const uchar *mask;
    global const uchar *dark;
    global const uchar *normalization;
    global const uchar *variance;
} Images;

/* Copies each entry's normalised value, which is NaN if it takes no part; its normalisation; and its variance. */
INLINE void gather(const IntegrateJob *job, const Images *images, global const uint *restrict pixels, uint count,
                   global real_t *restrict values, global real_t *restrict norms, global real_t *restrict variances,
                   const bool is_dense)
{
    const uint width = job->width;
    FOR_ENTRIES(i, count)
    {
        const uint pixel = pixels[i];
        const real_t raw = input_at(images->input + place_of(&job->input, pixel, width, is_dense), 0, 0, is_dense);
        bool is_kept = (raw >= real_of_bits(job->least_valid)) & (raw <= real_of_bits(job->greatest_valid)) &
                       !((raw >= real_of_bits(job->least_ignored)) & (raw <= real_of_bits(job->greatest_ignored)));
        real_t dark = 0;
        real_t norm = 1;
        real_t variance = 0;
#ifdef HAVE_MASK
        is_kept &= (images->mask[place_of(&job->mask, pixel, width, is_dense)] != 0) != (job->invert_mask != 0);
#endif
#ifdef DARK
        dark = real_at(images->dark, &job->dark, pixel, width, is_dense);
#endif
#ifdef NORMALIZATION
        norm = real_at(images->normalization, &job->normalization, pixel, width, is_dense);
#endif
#if defined(VARIANCE)
        variance = real_at(images->variance, &job->variance, pixel, width, is_dense);
#elif defined(POISSON)
        // With a variance of 0, a pixel that counted nothing would have the whole background clipped to it.
        variance = raw > 1 ? raw : 1;
#endif
        const real_t value = (raw - dark) / norm;
        values[i] = is_kept & (fabs(value) + fabs(norm) + fabs(variance) < INFINITY) ? value : NAN;
        norms[i] = norm;
#if defined(VARIANCE) || defined(POISSON)
        variances[i] = variance;
#endif
    }
}

/* With w for an entry's weight times its normalisation, and d for its distance from the pivot, these are the sums of
 * w, w d, w w, w w d, w w d d, the variances, the weights, and 1.
 */
INLINE sums_t sums_within(global const real_t *restrict values, global const real_t *restrict norms,
                          global const real_t *restrict variances, global const float *restrict weights, uint count,
                          real_t pivot, real_t lower, real_t upper)
{
    real_t s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0;
    IN_LANES FOR_ENTRIES(i, count)
    {
        const real_t value = values[i];
        const real_t given = weights[i];
        const real_t norm = norms[i];
        const bool is_kept = (value >= lower) & (value <= upper);
        const real_t w = is_kept ? given * norm : 0;
        const real_t term = is_kept ? w * (value - pivot) : 0;
        s0 += w;
        s1 += term;
        s2 += w * w;
        s3 += w * term;
        s4 += term * term;
#if defined(VARIANCE) || defined(POISSON)
        const real_t variance = variances[i];
        s5 += is_kept ? given * given * variance : 0;
#endif
        s6 += is_kept ? given : 0;
        s7 += is_kept ? 1 : 0;
    }
    return (sums_t)(s0, s1, s2, s3, s4, s5, s6, s7);
}

kernel void integrate(const IntegrateJob job, global const uint *restrict starts, global const uint *restrict pixels,
                      global const float *restrict weights, global const uchar *input, global const uchar *mask,
                      global const uchar *dark, global const uchar *normalization, global const uchar *variance,
                      global real_t *restrict copies, global real_t *restrict totals)
{
    local sums_t shared[INTEGRATE_GROUP];
    const uint region = get_group_id(0);
    const uint start = starts[region];
    const uint count = starts[region + 1] - start;
    global real_t *const values = copies + start;
    global real_t *const norms = values + job.entries;
    global real_t *const variances = norms + job.entries;
    const Images images = {input, mask, dark, normalization, variance};
    if (is_one_run(input, &job.input, job.width, ELEMENT_BYTES) && is_one_run(mask, &job.mask, job.width, 1) &&
        is_one_run(dark, &job.dark, job.width, sizeof(real_t)) &&
        is_one_run(normalization, &job.normalization, job.width, sizeof(real_t)) &&
        is_one_run(variance, &job.variance, job.width, sizeof(real_t)))
    {
        gather(&job, &images, pixels + start, count, values, norms, variances, true);
    }
    else
    {
        gather(&job, &images, pixels + start, count, values, norms, variances, false);
    }

    real_t mean = 0;
    real_t lower = -INFINITY;
    real_t upper = INFINITY;
    real_t scatter = 0;
    sums_t sums = -1;
    // The first pass only finds a pivot, so that squares are of distances from the mean.
    NO_UNROLL for (uint pass = 0;; ++pass)
    {
        const real_t before = sums.s7;
        sums = add_up(sums_within(values, norms, variances, weights + start, count, mean, lower, upper), shared);
        const real_t shift = sums.s1 / sums.s0;
        mean += shift;
        scatter = fmax(sums.s4 - shift * (2 * sums.s3 - shift * sums.s2), 0);
        if (pass > job.iterations || sums.s7 == 0 || (pass > 1 && sums.s7 == before))
        {
            break;
        }
        if (pass > 0)
        {
            // Chauvenet's cut is where half a value of a normal distribution would be expected to lie beyond.
            const float chauvenet = sqrt(2 * native_log(fmax((float)sums.s6, 3) * 0.39894228f));
            const real_t reach = fmax(job.sigma, job.has_chauvenet != 0 ? chauvenet : 0) *
                                     sqrt((job.clips_by_scatter != 0 ? scatter : sums.s5) / sums.s2) +
                                 fabs(mean) * (sizeof(real_t) == 4 ? 0x1p-22f : 0x1p-51f);
            lower = fmax(lower, mean - reach);
            upper = fmin(upper, mean + reach);
        }
    }
    if (get_local_id(0) == 0)
    {
        totals += (size_t)region * REGION_TOTALS;
        totals[TOTAL_SIGNAL] = sums.s7 == 0 ? 0 : mean * sums.s0;
        totals[TOTAL_NORMALIZATION] = sums.s0;
        totals[TOTAL_SQUARED_NORMALIZATION] = sums.s2;
        totals[TOTAL_VARIANCE] = job.reports_scatter != 0 ? scatter : sums.s5;
        totals[TOTAL_COUNT] = sums.s6;
    }
}
