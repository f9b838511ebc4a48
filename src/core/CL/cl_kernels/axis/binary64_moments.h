/* Mean and deviation of doubles that any device can hold, from their offsets from a pivot.
 *
 * The pivot is one of the values, so of n values the squares cancel by a factor of n at most, which doubles can afford.
 */
#ifndef CLSTAT_AXIS_BINARY64_MOMENTS_H
#define CLSTAT_AXIS_BINARY64_MOMENTS_H

typedef struct
{
    binary64_t pivot;
    binary64_t sum;
    binary64_t squares;
#ifdef WEIGHTED
    binary64_t weighted_sum; // of the values themselves, since the pivot may weigh nothing
    binary64_t weight;
#endif
    uint count;
    uint unused;
} Moments;

INLINE Moments no_moments()
{
    const Moments moments = {0};
    return moments;
}

INLINE binary64_t selected_or(const Chunk *chunk, uint i, binary64_t otherwise)
{
    return chunk->selected[i] ? binary64_of_order(chunk->values[i]) : otherwise;
}

#ifdef NATIVE_BINARY64
INLINE void sum_offsets(Moments *moments, const Chunk *chunk)
{
    FOR_CHUNK(i)
    {
        const binary64_t offset = subtract64(selected_or(chunk, i, moments->pivot), moments->pivot);
        moments->sum = add64(moments->sum, offset);
        moments->squares = add64(moments->squares, multiply64(offset, offset));
    }
}
#else
/* In halves of the pivot's last place, which spares rounding each term. No value is larger than the pivot. */
INLINE void sum_offsets(Moments *moments, const Chunk *chunk)
{
    const int top = exponent64(moments->pivot);
    long sum = 0;
    ulong2 squares = 0;
    FOR_CHUNK(i)
    {
        const binary64_t value = selected_or(chunk, i, moments->pivot);
        const long offset =
            (2 * significand64(value) >> min(top - exponent64(value), 63)) - 2 * significand64(moments->pivot);
        const ulong distance = magnitude_of_long(offset);
        sum += offset;
        squares.x += distance * distance;
        squares.y += mul_hi(distance, distance) + (squares.x < distance * distance ? 1 : 0);
    }
    moments->sum = rounded64(sum, top - 1);
    moments->squares = rounded64_of_words(squares, 2 * (top - 1));
}
#endif

INLINE Moments moments_of(const Chunk *chunk)
{
    Moments moments = no_moments();
    FOR_CHUNK(i)
    {
        const binary64_t value = selected_or(chunk, i, 0);
        moments.pivot = value << 1 > moments.pivot << 1 ? value : moments.pivot;
        moments.count += chunk->selected[i] ? 1 : 0;
#ifdef WEIGHTED
        const binary64_t weight = chunk->selected[i] ? chunk->weights[i] : 0;
        moments.weighted_sum = add64(moments.weighted_sum, multiply64(weight, value));
        moments.weight = add64(moments.weight, weight);
#endif
    }
    sum_offsets(&moments, chunk);
    return moments;
}

INLINE void merge_moments(Moments *a, Moments b)
{
    if (a->count == 0)
    {
        *a = b;
        return;
    }
    const binary64_t gap = subtract64(b.pivot, a->pivot);
    const binary64_t moved_sum = add64(b.sum, multiply64(gap, binary64_of_long(b.count)));
    a->squares = add64(a->squares, add64(b.squares, multiply64(gap, add64(b.sum, moved_sum))));
    a->sum = add64(a->sum, moved_sum);
#ifdef WEIGHTED
    a->weighted_sum = add64(a->weighted_sum, b.weighted_sum);
    a->weight = add64(a->weight, b.weight);
#endif
    a->count += b.count;
}

/* The unweighted mean, as a value near it and what is left. */
INLINE value_t split_mean(const Moments *moments, binary64_t *rest)
{
    *rest = divide64(moments->sum, binary64_of_long(max(moments->count, 1u)));
    return order64(moments->pivot);
}

INLINE binary64_t mean_of(const Moments *moments)
{
#ifdef WEIGHTED
    return order64(moments->weight) > 0 ? divide64(moments->weighted_sum, moments->weight) : BINARY64_NAN;
#else
    binary64_t rest;
    split_mean(moments, &rest);
    return moments->count != 0 ? add64(moments->pivot, rest) : BINARY64_NAN;
#endif
}

INLINE binary64_t stddev_of(const Moments *moments, uint ddof)
{
    if (moments->count <= ddof)
    {
        return BINARY64_NAN;
    }
    binary64_t rest;
    split_mean(moments, &rest);
    const binary64_t squares = subtract64(moments->squares, multiply64(moments->sum, rest));
    return order64(squares) > 0 ? root64(divide64(squares, binary64_of_long(moments->count - ddof))) : 0;
}

#endif
