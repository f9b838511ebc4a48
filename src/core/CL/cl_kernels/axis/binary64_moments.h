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

/* Mesa's compiler would load the whole struct byte by byte. */
INLINE Moments load_moments(global const Moments *stored)
{
    Moments moments = {stored->pivot, stored->sum, stored->squares};
#ifdef WEIGHTED
    moments.weighted_sum = stored->weighted_sum;
    moments.weight = stored->weight;
#endif
    moments.count = stored->count;
    return moments;
}

/* The first of two looks at each value, which finds the pivot. */
INLINE void count_value(Moments *moments, value_t value, bool is_selected)
{
    const binary64_t x = is_selected ? binary64_of_order(value) : 0;
    moments->pivot = x << 1 > moments->pivot << 1 ? x : moments->pivot;
    moments->count += is_selected ? 1 : 0;
}

#ifdef WEIGHTED
INLINE void weigh_value(Moments *moments, value_t value, binary64_t weight, bool is_selected)
{
    const binary64_t x = is_selected ? binary64_of_order(value) : 0;
    moments->weighted_sum = add64(moments->weighted_sum, multiply64(is_selected ? weight : 0, x));
    moments->weight = add64(moments->weight, is_selected ? weight : 0);
}
#endif

/* Of up to 128 offsets, from the second look. Where doubles are emulated, the sums are integers, in halves of the
 * pivot's last place, which spares rounding each term. No value is larger than the pivot.
 */
typedef struct
{
    ulong sum;
    ulong2 squares;
} OffsetSums;

INLINE void add_value(OffsetSums *sums, binary64_t pivot, value_t value, bool is_selected)
{
    const binary64_t x = is_selected ? binary64_of_order(value) : pivot;
#ifdef NATIVE_BINARY64
    const binary64_t offset = subtract64(x, pivot);
    sums->sum = add64(sums->sum, offset);
    sums->squares.x = add64(sums->squares.x, multiply64(offset, offset));
#else
    const long offset = (2 * significand64(x) >> min(exponent64(pivot) - exponent64(x), 63)) - 2 * significand64(pivot);
    sums->sum = long_of_words(add_words(words_of(sums->sum), words_of(offset)));

    // The distance is below 2^55, so no part of its square overflows.
    const uint2 distance = words_of(magnitude_of_long(offset));
    const uint2 lowest = words_of((ulong)distance.x * distance.x);
    const uint2 cross = add_words(words_of((ulong)distance.x * (2 * distance.y)), (uint2)(lowest.y, 0));
    const uint2 low = (uint2)(lowest.x, cross.x);
    sums->squares.x = long_of_words(add_words(words_of(sums->squares.x), low));
    const uint carry = cross.y + (sums->squares.x < long_of_words(low) ? 1 : 0);
    const uint2 high = add_words(words_of((ulong)distance.y * distance.y), (uint2)(carry, 0));
    sums->squares.y = long_of_words(add_words(words_of(sums->squares.y), high));
#endif
}

INLINE void set_sums(Moments *moments, const OffsetSums *sums)
{
#ifdef NATIVE_BINARY64
    moments->sum = sums->sum;
    moments->squares = sums->squares.x;
#else
    const int unit = exponent64(moments->pivot) - 1;
    moments->sum = rounded64(sums->sum, unit);
    moments->squares = rounded64_of_words(sums->squares, 2 * unit);
#endif
}

INLINE Moments moments_of(const Chunk *chunk)
{
    Moments moments = no_moments();
    FOR_CHUNK(i)
    {
        count_value(&moments, chunk->values[i], chunk->selected[i]);
#ifdef WEIGHTED
        weigh_value(&moments, chunk->values[i], chunk->weights[i], chunk->selected[i]);
#endif
    }
    OffsetSums sums = {0, (ulong2)0};
    FOR_CHUNK(i)
    {
        add_value(&sums, moments.pivot, chunk->values[i], chunk->selected[i]);
    }
    set_sums(&moments, &sums);
    return moments;
}

#ifdef EMULATES_DOUBLES
/* Adds two pairs with one copy of the code. */
INLINE void add_both(binary64_t *first, binary64_t first_term, binary64_t *second, binary64_t second_term)
{
    FOR_ROLLED(turn, 2)
    {
        const binary64_t sum = add64(*first, first_term);
        *first = *second;
        *second = sum;
        first_term = second_term;
    }
}

/* Moves the sums to a pivot that lies a gap lower. */
INLINE void move_sums(Moments *moments, binary64_t gap)
{
    // The first turn moves the sum. The second adds gap * (old sum + new sum) to the squares.
    binary64_t factor = binary64_of_long(moments->count);
    FOR_ROLLED(turn, 2)
    {
        const binary64_t moved = add64(moments->sum, multiply64(gap, factor));
        factor = add64(moments->sum, moved);
        moments->sum = moments->squares;
        moments->squares = moved;
    }
}
#endif

INLINE void merge_moments(Moments *a, Moments b)
{
    if (a->count == 0)
    {
        *a = b;
        return;
    }
    const binary64_t gap = subtract64(b.pivot, a->pivot);
#ifdef EMULATES_DOUBLES
    move_sums(&b, gap);
    add_both(&a->sum, b.sum, &a->squares, b.squares);
#ifdef WEIGHTED
    add_both(&a->weighted_sum, b.weighted_sum, &a->weight, b.weight);
#endif
#else
    const binary64_t moved_sum = add64(b.sum, multiply64(gap, binary64_of_long(b.count)));
    a->squares = add64(a->squares, add64(b.squares, multiply64(gap, add64(b.sum, moved_sum))));
    a->sum = add64(a->sum, moved_sum);
#ifdef WEIGHTED
    a->weighted_sum = add64(a->weighted_sum, b.weighted_sum);
    a->weight = add64(a->weight, b.weight);
#endif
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
