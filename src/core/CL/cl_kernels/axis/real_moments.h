/* Mean and deviation of floats, in one pass, with no wider type.
 *
 * Each chunk is scaled by a power of two, so that nothing overflows or vanishes, and its squares are taken about its
 * own mean, so that an offset cancels nothing. Chunks merge by the formula of Chan, Golub and LeVeque.
 *
 * -DSQUARES  also the squared distances from the mean
 * -DNORM     only the sum of squares will be used, so infinities of both signs give no NaN
 */
#ifndef CLSTAT_AXIS_REAL_MOMENTS_H
#define CLSTAT_AXIS_REAL_MOMENTS_H

#ifndef GPU_SHAPE
#include "axis/simd.h"
#endif

/* Of the finite values over 2^exponent, which leaves each below 4. */
typedef struct
{
    uint count;
    int exponent;
    real_t non_finite; // the sum of the other values
    Pair sum;
#ifdef SQUARES
    Pair mean; // unlike the sum, it stays exact on a constant line of any length
    Pair squares;
#endif
#ifdef WEIGHTED
    Pair weighted_sum;
    Pair weight;
#endif
} Moments;

#define LOWEST_EXPONENT (1 - REAL_BIAS)

INLINE Moments no_moments()
{
    Moments moments;
    moments.count = 0;
    moments.exponent = LOWEST_EXPONENT;
    moments.non_finite = 0;
    moments.sum = pair(0, 0);
#ifdef SQUARES
    moments.mean = pair(0, 0);
    moments.squares = pair(0, 0);
#endif
#ifdef WEIGHTED
    moments.weighted_sum = pair(0, 0);
    moments.weight = pair(0, 0);
#endif
    return moments;
}

/* Mesa's compiler would load the whole struct byte by byte. */
INLINE Moments load_moments(global const Moments *stored)
{
    Moments moments = {stored->count, stored->exponent, stored->non_finite, {stored->sum.high, stored->sum.low}};
#ifdef SQUARES
    moments.mean = pair(stored->mean.high, stored->mean.low);
    moments.squares = pair(stored->squares.high, stored->squares.low);
#endif
#ifdef WEIGHTED
    moments.weighted_sum = pair(stored->weighted_sum.high, stored->weighted_sum.low);
    moments.weight = pair(stored->weight.high, stored->weight.low);
#endif
    return moments;
}

/* Adding this rounds a value below 4 to a grid so coarse that a chunk of them adds up exactly. The rests are tiny. */
#define LIFT REAL(CHUNK <= 16 ? 96 : 6 * CHUNK)

INLINE Pair scaled_sum(const real_t *values, real_t scale)
{
#ifdef GPU_SHAPE
    real_t coarse_sum = 0;
    real_t rest_sum = 0;
    FOR_CHUNK(i)
    {
        const real_t coarse = fma(values[i], scale, LIFT) - LIFT;
        coarse_sum += coarse;
        rest_sum += fma(values[i], scale, -coarse);
    }
    return exact_sum(coarse_sum, rest_sum);
#else
    reals_t coarse_sum = 0;
    reals_t rest_sum = 0;
    FOR_VECTORS(first)
    {
        const reals_t scaled = LOAD_SIMD(values + first) * scale;
        const reals_t coarse = (scaled + LIFT) - LIFT;
        coarse_sum += coarse;
        rest_sum += scaled - coarse;
    }
    return exact_sum(simd_sum(coarse_sum), simd_sum(rest_sum));
#endif
}

/* Adds the squares of value * scale - centre, for the values that the chunk selects. */
INLINE real_t add_squares(real_t start, const real_t *values, const Chunk *chunk, real_t scale, real_t centre)
{
#ifdef GPU_SHAPE
    real_t squares[2] = {start, 0};
    FOR_CHUNK(i)
    {
        const real_t distance = fma(values[i], scale, -centre);
        squares[i % 2] = chunk->selected[i] ? fma(distance, distance, squares[i % 2]) : squares[i % 2];
    }
    return squares[0] + squares[1];
#else
    real_t centres[CHUNK];
    FOR_CHUNK(i)
    {
        centres[i] = chunk->selected[i] ? centre : 0;
    }
    reals_t squares = 0;
    FOR_VECTORS(first)
    {
        const reals_t distances = LOAD_SIMD(values + first) * scale - LOAD_SIMD(centres + first);
        squares += distances * distances;
    }
    return start + simd_sum(squares);
#endif
}

INLINE Moments moments_of(const Chunk *chunk)
{
    Moments moments = no_moments();
    real_t values[CHUNK];
    real_bits_t largest = 0;
    FOR_CHUNK(i)
    {
        values[i] = chunk->selected[i] ? chunk->values[i] : 0;
        moments.count += chunk->selected[i] ? 1 : 0;
        largest = max(largest, as_real_bits(values[i]) << 1);
    }
    const int exponent = (int)(largest >> (REAL_FRACTION_BITS + 1)) - REAL_BIAS;
    if (exponent > REAL_BIAS)
    {
        FOR_CHUNK(i)
        {
#ifdef NORM
            moments.non_finite += isfinite(values[i]) ? 0 : fabs(values[i]);
#else
            moments.non_finite += isfinite(values[i]) ? 0 : values[i];
#endif
        }
        return moments;
    }
    moments.exponent = clamp(exponent, LOWEST_EXPONENT, -LOWEST_EXPONENT);
    const real_t scale = power_of_two(-moments.exponent);

    moments.sum = scaled_sum(values, scale);
#ifdef WEIGHTED
    FOR_CHUNK(i)
    {
        const real_t weight = chunk->selected[i] ? chunk->weights[i] : 0;
        moments.weighted_sum = add_pairs(moments.weighted_sum, exact_product(values[i] * scale, weight));
        moments.weight = add_pairs(moments.weight, pair(weight, 0));
    }
#endif

#ifdef SQUARES
    const real_t count = max(moments.count, 1u);
    moments.mean = divide_pairs(moments.sum, pair(count, 0));
    moments.squares.high =
        add_squares(-count * moments.mean.low * moments.mean.low, values, chunk, scale, moments.mean.high);
#endif
    return moments;
}

INLINE void set_exponent(Moments *moments, int exponent)
{
    const real_t factor = power_of_two(moments->exponent - exponent);
    moments->exponent = exponent;
    moments->sum = scale_pair(moments->sum, factor);
#ifdef SQUARES
    moments->mean = scale_pair(moments->mean, factor);
    moments->squares = scale_pair(moments->squares, factor * factor);
#endif
#ifdef WEIGHTED
    moments->weighted_sum = scale_pair(moments->weighted_sum, factor);
#endif
}

INLINE void merge_moments(Moments *a, Moments b)
{
    const int exponent = max(a->exponent, b.exponent);
    set_exponent(a, exponent);
    set_exponent(&b, exponent);
    const uint count = a->count + b.count;

#ifdef SQUARES
    // The mean moves from the side with more values, so that the step, and its error, is short.
    const bool from_a = a->count >= b.count;
    const real_t gap = (b.mean.high - a->mean.high) + (b.mean.low - a->mean.low);
    const real_t step = gap * (REAL(min(a->count, b.count)) * reciprocal(REAL(max(count, 1u))));
    const Pair start = pair(from_a ? a->mean.high : b.mean.high, from_a ? a->mean.low : b.mean.low);
    a->mean = add_pairs(start, pair(from_a ? step : -step, 0));
    const real_t added = fma(gap * step, REAL(max(a->count, b.count)), b.squares.high);
    a->squares = add_pairs(a->squares, pair(added, b.squares.low));
#endif
#ifdef WEIGHTED
    a->weighted_sum = add_pairs(a->weighted_sum, b.weighted_sum);
    a->weight = add_pairs(a->weight, b.weight);
#endif
    a->count = count;
    a->non_finite += b.non_finite;
    a->sum = add_pairs(a->sum, b.sum);
}

/* A scaled result at its true size, unless there were values that are not finite. */
INLINE real_t unscaled(const Moments *moments, real_t x)
{
    return moments->non_finite != 0 ? moments->non_finite : x * power_of_two(moments->exponent);
}

INLINE real_t sum_of(const Moments *moments)
{
    return unscaled(moments, moments->sum.high);
}

INLINE real_t mean_of(const Moments *moments)
{
#ifdef WEIGHTED
    // The frames that are left may weigh too little for a reciprocal.
    const real_t lift = moments->weight.high < power_of_two(-64) ? power_of_two(64) : 1;
    const Pair mean = divide_pairs(scale_pair(moments->weighted_sum, lift), scale_pair(moments->weight, lift));
    return moments->weight.high > 0 ? unscaled(moments, mean.high) : NAN;
#else
    return moments->count != 0 ? unscaled(moments, divide_pairs(moments->sum, pair_of_count(moments->count)).high)
                               : NAN;
#endif
}

#ifdef SQUARES
INLINE real_t stddev_of(const Moments *moments, uint ddof)
{
    if (moments->count <= ddof || moments->non_finite != 0)
    {
        return NAN;
    }
    return unscaled(moments, square_root(divide_pairs(moments->squares, pair_of_count(moments->count - ddof)).high));
}

/* What mean_of() has lost. The sum of a long constant line may be rounded, though its mean is not. */
INLINE real_t mean_remainder_of(const Moments *moments)
{
    const bool has_spread = moments->squares.high != 0 && moments->non_finite == 0;
    return has_spread ? unscaled(moments, divide_pairs(moments->sum, pair_of_count(moments->count)).low) : 0;
}

/* The sum of the values' own squares, over 4^exponent. */
INLINE real_t scaled_sum_of_squares(const Moments *moments)
{
    return fma(moments->mean.high, moments->sum.high, moments->squares.high);
}

/* The unweighted mean, as a value near it and what is left. */
INLINE value_t split_mean(const Moments *moments, real_t *rest)
{
    *rest = unscaled(moments, moments->mean.low);
    return unscaled(moments, moments->mean.high);
}
#endif

#endif
