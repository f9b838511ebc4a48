/* All that one pass over a line, or a part of one, finds out. Summaries of parts merge.
 *
 * -DEXTREMA     the minimum and the maximum, with their positions
 * -DPRODUCT     the product; with -DQUANTIZED, of the numbers that the values stand for
 * -DCOUNT_NANS  how many selected values are NaN
 * -DONE_CHUNK   no line is longer than a chunk, so nothing merges
 */
#ifndef CLSTAT_AXIS_SUMMARY_H
#define CLSTAT_AXIS_SUMMARY_H

#include "axis/chunk.h"

#ifdef BINARY64_VALUES
#include "axis/binary64_moments.h"
#elif defined(REAL_VALUES) && !defined(WIDE_INTEGERS)
#include "axis/real_moments.h"
#else
#include "axis/integer_moments.h"
#endif

// As they are reported.
#ifdef WIDE_INTEGERS
#define reported_mean wide_mean_of
#define reported_stddev wide_stddev_of
#define reported_remainder wide_remainder_of
#else
#define reported_mean mean_of
#define reported_stddev stddev_of
#define reported_remainder mean_remainder_of
#endif

#define NO_POSITION UINT_MAX

/* Maxima are the minima of the complemented orders. NaN is lowest either way. */
typedef struct
{
    order_t key;
    order_t position;
} Extreme;

#if defined(REAL_VALUES) || defined(QUANTIZED)
/* fraction * 2^exponent, which neither overflows nor vanishes on the way. */
typedef struct
{
    long exponent;
    real_t fraction;
} Product;

INLINE Product product_of(value_t value, const LineJob *job)
{
#ifdef QUANTIZED
    const real_t factor =
        (REAL(value) - job->parameters.reduction.input.offset) * job->parameters.reduction.input.scale;
#else
    const real_t factor = value;
#endif
    int exponent;
    Product product;
    product.fraction = frexp(factor, &exponent);
    product.exponent = exponent;
    return product;
}

INLINE void multiply(Product *a, Product b)
{
    int exponent;
    a->fraction = frexp(a->fraction * b.fraction, &exponent);
    a->exponent += b.exponent + exponent;
}

#define EMPTY_PRODUCT                                                                                                  \
    {                                                                                                                  \
        0, 1                                                                                                           \
    }
#else
/* It stops growing at 2^32, beyond every output's range. */
typedef struct
{
    long value;
} Product;

INLINE Product product_of(value_t value, const LineJob *job)
{
    const Product product = {value};
    return product;
}

INLINE void multiply(Product *a, Product b)
{
    const ulong x = abs(a->value);
    const ulong y = abs(b.value);
    const long magnitude = mul_hi(x, y) != 0 ? 1L << 32 : (long)min(x * y, 1UL << 32);
    a->value = (a->value ^ b.value) < 0 ? -magnitude : magnitude;
}

#define EMPTY_PRODUCT                                                                                                  \
    {                                                                                                                  \
        1                                                                                                              \
    }
#endif

typedef struct
{
    Moments moments;
#ifdef EXTREMA
    Extreme minimum;
    Extreme maximum;
#endif
#ifdef PRODUCT
    Product product;
#endif
#ifdef COUNT_NANS
    uint nans;
#endif
} Summary;

// The host reserves this much for each.
typedef char summary_fits[sizeof(Summary) <= SUMMARY_BYTES ? 1 : -1];

INLINE Summary no_summary()
{
    Summary summary;
    summary.moments = no_moments();
#ifdef EXTREMA
    const Extreme none = {0, (order_t)NO_POSITION};
    summary.minimum = none;
    summary.maximum = none;
#endif
#ifdef PRODUCT
    const Product one = EMPTY_PRODUCT;
    summary.product = one;
#endif
#ifdef COUNT_NANS
    summary.nans = 0;
#endif
    return summary;
}

INLINE uint position_of(Extreme extreme)
{
    return (uint)extreme.position;
}

INLINE void offer(Extreme *best, order_t key, uint position, const bool comes_later)
{
    const bool wins = position_of(*best) == NO_POSITION || key < best->key ||
                      (!comes_later && key == best->key && position < position_of(*best));
    const bool takes_over = wins && position != NO_POSITION;
    best->key = takes_over ? key : best->key;
    best->position = takes_over ? (order_t)position : best->position;
}

#ifdef EXTREMA
INLINE order_t extreme_key(value_t value, const bool maximum)
{
#ifdef IS_FLOAT
    const number_t x = as_real_bits(value);
    return is_nan(x) ? (order_t)SIGN_BIT : (maximum ? ~order_of(x) : order_of(x));
#else
    return maximum ? ~value : value;
#endif
}
#endif

/* Chunks must come in the order of their first positions. */
INLINE void add_chunk(Summary *summary, const Chunk *chunk, const LineJob *job, uint first)
{
#ifdef ONE_CHUNK
    summary->moments = moments_of(chunk);
#else
    merge_moments(&summary->moments, moments_of(chunk));
#endif
    FOR_CHUNK(i)
    {
#ifdef EXTREMA
        const uint position = chunk->selected[i] ? position_in_chunk(job, first, i) : NO_POSITION;
        offer(&summary->minimum, extreme_key(chunk->values[i], false), position, true);
        offer(&summary->maximum, extreme_key(chunk->values[i], true), position, true);
#endif
#ifdef PRODUCT
        if (chunk->selected[i])
        {
            multiply(&summary->product, product_of(chunk->values[i], job));
        }
#endif
#ifdef COUNT_NANS
        summary->nans += chunk->selected[i] && isnan(chunk->values[i]) ? 1 : 0;
#endif
    }
}

INLINE void merge_summaries(Summary *a, const Summary *b)
{
    merge_moments(&a->moments, b->moments);
#ifdef EXTREMA
    offer(&a->minimum, b->minimum.key, position_of(b->minimum), false);
    offer(&a->maximum, b->maximum.key, position_of(b->maximum), false);
#endif
#ifdef PRODUCT
    multiply(&a->product, b->product);
#endif
#ifdef COUNT_NANS
    a->nans += b->nans;
#endif
}

DEFINE_LANE_REDUCTION(reduce_summaries, Summary, merge_summaries)

#endif
