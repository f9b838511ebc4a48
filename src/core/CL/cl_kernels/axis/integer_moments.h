/* Exact sums of fewer than 2^31 integers, and the mean and deviation that they give.
 *
 * -DSQUARES  also the sum of squares
 */
#ifndef CLSTAT_AXIS_INTEGER_MOMENTS_H
#define CLSTAT_AXIS_INTEGER_MOMENTS_H

#if (defined(MOBILE_GPU) || defined(VECTOR)) && ELEMENT_BITS < 32
#define TALLIES_INTEGERS
#include "axis/integer_tally.h"
#endif

typedef struct
{
    long sum;
    ulong squares;
    ulong squares_high; // of 32-bit values, the squares' upper halves
    uint count;
    uint unused;
} Moments;

INLINE Moments no_moments()
{
    const Moments moments = {0, 0, 0, 0, 0};
    return moments;
}

/* Mesa's compiler would load the whole struct byte by byte. */
INLINE Moments load_moments(global const Moments *stored)
{
    const Moments moments = {stored->sum, stored->squares, stored->squares_high, stored->count, 0};
    return moments;
}

#ifdef TALLIES_INTEGERS
INLINE Moments moments_of_tally(const Tally *tally)
{
    Moments moments = no_moments();
    moments.count = tally->count;
    moments.sum = tally->sum;
#ifdef SQUARES
    moments.squares = squares_of(tally);
#endif
    return moments;
}

INLINE Moments moments_of(const Chunk *chunk)
{
    Tally tally;
    clear_tally(&tally);
    FOR_UNROLLED(step, CHUNK / TALLY_STEP)
    {
        number_t values[TALLY_STEP];
        uint counts[TALLY_STEP];
        FOR_UNROLLED(i, TALLY_STEP)
        {
            counts[i] = chunk->selected[step * TALLY_STEP + i] ? 1 : 0;
            values[i] = counts[i] != 0 ? (number_t)chunk->values[step * TALLY_STEP + i] : 0;
        }
        add_to_tally(&tally, values, counts);
    }
    return moments_of_tally(&tally);
}
#else
INLINE Moments moments_of(const Chunk *chunk)
{
    Moments moments = no_moments();
    int short_sum = 0;
    FOR_CHUNK(i)
    {
        const number_t x = chunk->selected[i] ? (number_t)chunk->values[i] : 0;
        const ulong square = (ulong)magnitude_of(x) * magnitude_of(x);
        moments.count += chunk->selected[i] ? 1 : 0;
#if ELEMENT_BITS == 32
        moments.sum += x;
        moments.squares += (uint)square;
        moments.squares_high += square >> 32;
#else
        short_sum += x;
        moments.squares += square;
#endif
    }
    moments.sum += short_sum;
    return moments;
}
#endif

INLINE void merge_moments(Moments *a, Moments b)
{
    a->count += b.count;
    a->sum += b.sum;
#ifdef SQUARES
    a->squares += b.squares;
    a->squares_high += b.squares_high;
#endif
}

INLINE real_t mean_of(const Moments *moments)
{
    return moments->count != 0 ? divide_pairs(pair_of_long(moments->sum), pair_of_count(moments->count)).high : NAN;
}

/* count * squares - sum^2, in two words of which the low one comes first. */
INLINE ulong2 scaled_variance(const Moments *moments)
{
    const ulong count = moments->count;
    const ulong sum = abs(moments->sum);
    const ulong squares_low = moments->squares + (moments->squares_high << 32);
    const ulong squares_high = (moments->squares_high >> 32) + (squares_low < moments->squares ? 1 : 0);
    const ulong low = count * squares_low - sum * sum;
    const ulong high = count * squares_high + mul_hi(count, squares_low) - mul_hi(sum, sum) -
                       (count * squares_low < sum * sum ? 1 : 0);
    return (ulong2)(low, high);
}

INLINE real_t stddev_of(const Moments *moments, uint ddof)
{
    if (moments->count <= ddof)
    {
        return NAN;
    }
#ifdef TALLIES_INTEGERS
    // The squares about the whole number nearest to the mean fit 64 bits, and at most half of them cancels.
    const int whole = (int)rint(mean_of(moments));
    const int excess = (uint)moments->sum - whole * moments->count;
    const ulong about_whole = moments->squares - whole * (ulong)(moments->sum + excess);
    const real_t squares = fma(REAL((uint)(about_whole >> 32)), 0x1p32f, REAL((uint)about_whole));
    const real_t spread = fma(-REAL(excess), REAL(excess) * reciprocal(moments->count), squares);
    return square_root(spread * reciprocal(moments->count - ddof));
#else
    const ulong count = moments->count;
    const ulong2 words = scaled_variance(moments);
    const real_t spread = fma(REAL(words.y), REAL(0x1p64f), REAL(words.x));
    return square_root(divide_pairs(pair(spread, 0), pair_of_long(count * (count - ddof))).high);
#endif
}

/* The mean, as a value near it and what is left. */
INLINE value_t split_mean(const Moments *moments, real_t *rest)
{
    const long count = max(moments->count, 1u);
    const long whole = (moments->sum + (moments->sum < 0 ? -count : count) / 2) / count;
    *rest = REAL(moments->sum - whole * count) / REAL(count);
    return whole;
}

/* What mean_of() has lost. */
INLINE real_t mean_remainder_of(const Moments *moments)
{
    real_t rest;
    const Pair whole = pair_of_long((long)split_mean(moments, &rest));
    return moments->count != 0 ? add_pairs(add_pairs(whole, pair(-mean_of(moments), 0)), pair(rest, 0)).high : 0;
}

#ifdef WIDE_INTEGERS
INLINE binary64_t wide_mean_of(const Moments *moments)
{
    return moments->count != 0 ? quotient64(moments->sum, moments->count, 0) : BINARY64_NAN;
}

INLINE binary64_t wide_stddev_of(const Moments *moments, uint ddof)
{
    if (moments->count <= ddof)
    {
        return BINARY64_NAN;
    }
    const long count = moments->count;
    return root64(divide64(rounded64_of_words(scaled_variance(moments), 0), binary64_of_long(count * (count - ddof))));
}

INLINE binary64_t wide_remainder_of(const Moments *moments)
{
    if (moments->count == 0)
    {
        return 0;
    }
    // In the mean's last places. The terms wrap, but their difference is less than the count.
    const binary64_t mean = wide_mean_of(moments);
    const ulong sum = exponent64(mean) > -64 ? (ulong)moments->sum << -exponent64(mean) : 0;
    return quotient64(sum - (ulong)significand64(mean) * moments->count, moments->count, exponent64(mean));
}
#endif

#endif
