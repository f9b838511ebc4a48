/* The bounds of sigma clipping, and its outputs.
 *
 * -DMEDIAN_CENTRE, -DMAD_SPREAD  in place of the mean and the deviation
 */
#ifndef CLSTAT_AXIS_CLIPPING_H
#define CLSTAT_AXIS_CLIPPING_H

#include "axis/outputs.h"
#include "axis/ranks.h"
#include "axis/summary.h"

#ifdef MAD_SPREAD
#define SIGMA_FACTOR REAL(1.4826f)
#else
#define SIGMA_FACTOR 1
#endif

#if defined(REAL_VALUES) && !defined(HAVE_MASK) && !defined(HAVE_IGNORED) && !defined(HAVE_RANGE)
#define SELECTS_ALL_FINITE
#endif

// No Bounds ever hold NO_VALUE.
#ifdef REAL_VALUES
#define HIGHEST_VALUE REAL_MAX
#define NO_VALUE INFINITY
#elif defined(BINARY64_VALUES)
#define HIGHEST_VALUE ((long)BINARY64_INFINITY - 1)
#define NO_VALUE LONG_MAX
#else
#define HIGHEST_VALUE (1L << 40)
#define NO_VALUE LONG_MAX
#endif

typedef struct
{
    Bounds kept;
    Bounds last;
    result_t lower; // the last bounds as they are reported
    result_t upper;
    uint count; // of the values that they were taken from
    uint iterations;
} Clip;

INLINE Clip start_clipping()
{
    const Clip clip = {{-HIGHEST_VALUE, HIGHEST_VALUE}, {-HIGHEST_VALUE, HIGHEST_VALUE}, NO_RESULT, NO_RESULT, 0, 0};
    return clip;
}

/* Whether clipping is over, given how many values are left. */
INLINE bool has_ended(const Clip *clip, uint count, const LineJob *job)
{
    return count == 0 || count == clip->count || clip->iterations == job->parameters.clip.max_iterations;
}

/* Whether the results need more than the last iteration has found. */
INLINE bool needs_final_pass(const LineJob *job)
{
#ifdef WEIGHTED
    return true;
#else
    return job->parameters.clip.applies_last_bounds != 0;
#endif
}

INLINE void apply_final_rule(Clip *clip, const LineJob *job)
{
    if (job->parameters.clip.applies_last_bounds != 0)
    {
        clip->kept = clip->last;
    }
}

#ifdef EMULATES_DOUBLES
#define FOR_BOTH(i) FOR_ROLLED(i, 2)
#else
#define FOR_BOTH(i) FOR_UNROLLED(i, 2)
#endif

// Bounds near the ends of the range are added up in multiples of this.
#define HUGE_UNIT 16

/* The centre is base + offset: rounding it to a real could cost more than the whole spread. */
typedef struct
{
    value_t base;
    measure_t offset;
    measure_t spread;
} Estimate;

#ifdef REAL_VALUES
/* The denominator is 1 or HUGE_UNIT. NVIDIA's compiler would multiply even by 1. */
INLINE real_t times(real_t x, const int numerator, const int denominator)
{
#ifdef MOBILE_GPU
    return x * (REAL(numerator) * (denominator == 1 ? 1 : REAL(1.0f / HUGE_UNIT)));
#else
    return numerator == denominator ? x : (numerator == -denominator ? -x : x * (REAL(numerator) / denominator));
#endif
}

/* Rounded down, but not past any value of the input's type. */
INLINE real_t sum_rounded_down(real_t a, real_t b)
{
#if defined(INLINE_PTX) && ELEMENT_BITS != 64
    real_t sum;
    __asm__("add.rm.f32 %0, %1, %2;" : "=f"(sum) : "f"(a), "f"(b));
    return sum;
#elif !defined(IS_FLOAT)
    const real_t whole = rint(a);
    return whole + floor(b + (a - whole));
#else
    const Pair sum = exact_sum(a, b);
    return sum.low < 0 ? value_of_key(key_of(sum.high) - 1) : sum.high;
#endif
}
#endif

/* The spread has errors of up to 1e-6, so a margin keeps the values that lie on the true bound. */
INLINE real_t with_margin(real_t sigma)
{
    return sigma + fmax(REAL(5e-6f) * SIGMA_FACTOR, sigma * REAL(6e-7f));
}

/* One bound as it is reported, and the outermost value within it. */
typedef struct
{
    result_t reported;
    value_t outermost;
} Bound;

#ifdef BINARY64_VALUES
/* The centre plus sigma spreads. A sign of -1 mirrors it all. */
INLINE Bound bound_at(Estimate estimate, real_t sigma, const int sign, const int unit)
{
    const binary64_t base = signed64(binary64_of_value(estimate.base), sign);
    binary64_t exact = 0;
    binary64_t distance = 0;
    binary64_t sum = 0;
    FOR_BOTH(has_margin)
    {
        exact = sum;
        const binary64_t factor = binary64_of_float(has_margin ? with_margin(sigma) : sigma);
        distance = add64(multiply64(factor, estimate.spread), signed64(estimate.offset, sign));
        sum = add64(base, distance);
    }
    const bool overshoots = order64(subtract64(sum, base)) > order64(distance);
    const value_t outermost = isinf(with_margin(sigma)) ? HIGHEST_VALUE : order64(sum) - (overshoots ? 1 : 0);
    const Bound bound = {
        order64(exact) == 0 && !isinf(sigma) ? 0 : signed64(isinf(sigma) ? BINARY64_INFINITY : exact, sign),
        sign < 0 ? -outermost : outermost};
    return bound;
}
#else
/* The centre plus sigma spreads. A sign of -1 mirrors it all. Floats are added in multiples of the unit, a power of
 * two.
 */
INLINE result_t reported_bound(Estimate estimate, real_t sigma, const int sign, const int unit)
{
#if defined(REAL_VALUES) && !defined(WIDE_INTEGERS)
    const real_t base = times(estimate.base, sign, unit);
    const real_t offset = times(estimate.offset, sign, unit);
    const real_t spread = times(fmin(estimate.spread, REAL_MAX), 1, unit);
    return times(isinf(sigma) ? INFINITY : base + fma(sigma, spread, offset), sign * unit, 1) + 0; // not -0
#else
    const real_t distance = isinf(sigma) ? INFINITY : fma(sigma, estimate.spread, sign * estimate.offset);
#ifdef WIDE_INTEGERS
    return isinf(distance) ? signed64(BINARY64_INFINITY, sign)
                           : add64(binary64_of_value(estimate.base), binary64_of_float(sign * distance));
#else
    return isinf(distance) ? sign * distance : add_pairs(pair_of_long(estimate.base), pair(sign * distance, 0)).high;
#endif
#endif
}

/* The outermost value within that bound. */
INLINE value_t bound_of(Estimate estimate, real_t sigma, const int sign, const int unit)
{
    const real_t reach = with_margin(sigma);
#ifdef REAL_VALUES
    const real_t base = times(estimate.base, sign, unit);
    const real_t offset = times(estimate.offset, sign, unit);
    const real_t spread = times(fmin(estimate.spread, REAL_MAX), 1, unit);
    // An infinite sigma may leave NaN, which fmin() drops.
    return times(fmin(times(sum_rounded_down(base, fma(reach, spread, offset)), unit, 1), REAL_MAX), sign, 1);
#else
    return estimate.base + sign * (long)floor(fmin(fma(reach, estimate.spread, sign * estimate.offset), REAL(0x1p34f)));
#endif
}

INLINE Bound bound_at(Estimate estimate, real_t sigma, const int sign, const int unit)
{
    const Bound bound = {reported_bound(estimate, sigma, sign, unit), bound_of(estimate, sigma, sign, unit)};
    return bound;
}
#endif

INLINE void take_bounds(Clip *clip, Estimate estimate, const int unit, const LineJob *job)
{
    const real_t lower_sigma = real_of(job->parameters.clip.lower_sigma);
    const real_t upper_sigma = real_of(job->parameters.clip.upper_sigma);
    FOR_BOTH(is_upper)
    {
        const Bound bound = bound_at(estimate, is_upper ? upper_sigma : lower_sigma, is_upper ? 1 : -1, unit);
        if (is_upper)
        {
            clip->upper = bound.reported;
            clip->last.upper = bound.outermost;
        }
        else
        {
            clip->lower = bound.reported;
            clip->last.lower = bound.outermost;
        }
    }
}

/* One iteration, from the estimate of the count values that are left. */
INLINE void reject_outliers(Clip *clip, Estimate estimate, uint count, const LineJob *job)
{
#if defined(REAL_VALUES) && defined(IS_FLOAT)
    // Terms may overflow where their sum does not.
    const bool is_huge = fmax(fabs(estimate.base), fmax(fabs(estimate.offset), estimate.spread)) > REAL_MAX / 1048576;
#else
    const bool is_huge = false;
#endif
#ifdef MOBILE_GPU
    // Mesa's compiler would work out both sides of a branch.
    take_bounds(clip, estimate, is_huge ? HUGE_UNIT : 1, job);
#else
    take_bounds(clip, estimate, 1, job);
    if (is_huge)
    {
        take_bounds(clip, estimate, HUGE_UNIT, job);
    }
#endif
    clip->kept.lower = clip->last.lower > clip->kept.lower ? clip->last.lower : clip->kept.lower;
    clip->kept.upper = clip->last.upper < clip->kept.upper ? clip->last.upper : clip->kept.upper;
    clip->count = count;
    ++clip->iterations;
}

/* Each argument is used only if the options need it. Bounds take a ddof of 0. */
INLINE Estimate estimate_of(const Moments *moments, KeyPair middle, KeyPair distances, uint ddof)
{
    Estimate estimate;
#ifdef MEDIAN_CENTRE
    estimate.base = value_of_key(middle.lower);
    estimate.offset = half_gap(estimate.base, value_of_key(middle.upper));
#else
    estimate.base = split_mean(moments, &estimate.offset);
#endif
#ifdef MAD_SPREAD
    estimate.spread = mad_of(middle, distances);
#else
    estimate.spread = stddev_of(moments, ddof);
#endif
    return estimate;
}

/* The results that describe the values that are left. */
typedef struct
{
    uint count;
    result_t mean;
    result_t stddev;
} Description;

INLINE Description describe(const Moments *moments, const LineJob *job)
{
    const Description description = {moments->count, reported_mean(moments),
                                     reported_stddev(moments, job->parameters.ddof)};
    return description;
}

/* Likewise, given stddev_of() with the job's ddof. */
INLINE Description describe_with(const Moments *moments, measure_t stddev, const LineJob *job)
{
    Description description = describe(moments, job);
#ifndef WIDE_INTEGERS
    description.stddev = stddev;
#endif
    return description;
}

INLINE void store_clipping(const Outputs *outputs, const Clip *clip, Description left, KeyPair middle,
                           const LineJob *job, const Item *item)
{
    store_real(outputs, CLIPPED_MEAN, job, item, left.mean);
#ifdef NEED_MEDIAN
    store_real(outputs, CLIPPED_MEDIAN, job, item, left.count != 0 ? median_of(middle) : NO_RESULT);
#endif
    store_real(outputs, CLIPPED_STDDEV, job, item, left.stddev);
    store(outputs, CLIPPED_COUNT, job, item, left.count, sizeof(uint));
    store_real(outputs, CLIPPED_LOWER, job, item, clip->lower);
    store_real(outputs, CLIPPED_UPPER, job, item, clip->upper);
}

/* The order of the outermost element within a bound; the sign is -1 for the lower one. */
INLINE long order_within(value_t bound, const int sign)
{
#ifdef IS_FLOAT
    return order_of(as_real_bits(REAL(bound)));
#elif defined(REAL_VALUES)
    return sign * (long)floor(clamp(sign * bound, REAL(-0x1p40f), REAL(0x1p40f)));
#else
    return bound;
#endif
}

INLINE void store_kept(global long *kept_ranges, Bounds kept, const Item *item)
{
#ifdef HAVE_KEPT
    kept_ranges[2 * (ulong)item->line] = order_within(kept.lower, -1);
    kept_ranges[2 * (ulong)item->line + 1] = order_within(kept.upper, 1);
#endif
}

/* Reads the work-item's values again, and writes 1 for each that is selected but lies outside the bounds. */
INLINE void mark_rejected(global uchar *full_output, Bounds kept, const Line *line, const LineJob *job,
                          const Item *item)
{
    global uchar *marks = full_output + start_of_line(job, &job->full_output, item);
    FOR_EACH_CHUNK(first, job, item)
    {
        Chunk chunk;
        load_chunk(&chunk, line, job, first, item->end, 0);
        FOR_CHUNK(i)
        {
            const uint position = position_in_chunk(job, first, i);
            if (position < item->end)
            {
                marks[position_offset(job, &job->full_output, position)] =
                    chunk.selected[i] && !is_within(chunk.values[i], kept) ? 1 : 0;
            }
        }
    }
}

#endif
