/* Order statistics of a line: values as unsigned keys, which ranks to take, and what to make of them.
 *
 * Values that are left out get the highest key. A tie with a real value does no harm, as no rank reaches their places.
 */
#ifndef CLSTAT_AXIS_RANKS_H
#define CLSTAT_AXIS_RANKS_H

#include "axis/chunk.h"

#ifdef BINARY64_VALUES
typedef ulong sort_key_t;
#else
typedef real_bits_t sort_key_t;
#endif

#if defined(REAL_VALUES) || defined(BINARY64_VALUES)
#define KEY_BITS (8 * sizeof(sort_key_t))
#else
#define KEY_BITS ELEMENT_BITS
#endif

#define HIGHEST_KEY (~(sort_key_t)0 >> (8 * sizeof(sort_key_t) - KEY_BITS))

#ifdef REAL_VALUES

/* No arithmetic on floats, so subnormals survive. Both zeros have one key. */
INLINE sort_key_t key_of(value_t value)
{
    const real_bits_t bits = as_real_bits(value);
    return bits >= REAL_SIGN_BIT ? -bits : bits | REAL_SIGN_BIT;
}

INLINE value_t value_of_key(sort_key_t key)
{
    return as_real(key >= REAL_SIGN_BIT ? key ^ REAL_SIGN_BIT : -key);
}

/* How far a value lies outside the two middle ones. It overflows only where no median of such distances looks. */
INLINE sort_key_t distance_key(value_t value, value_t lower, value_t upper)
{
    return as_real_bits(fabs(fmax(lower - value, value - upper)));
}

INLINE real_t distance_of_key(sort_key_t key)
{
    return as_real(key);
}

INLINE real_t half_gap(value_t lower, value_t upper)
{
    return isfinite(upper - lower) ? (upper - lower) * REAL(0.5f) : upper * REAL(0.5f) - lower * REAL(0.5f);
}

#elif defined(BINARY64_VALUES)

INLINE sort_key_t key_of(value_t value)
{
    return (ulong)value ^ BINARY64_SIGN;
}

INLINE value_t value_of_key(sort_key_t key)
{
    return key ^ BINARY64_SIGN;
}

INLINE sort_key_t distance_key(value_t value, value_t lower, value_t upper)
{
    return subtract64(binary64_of_order(value), binary64_of_order(value < upper ? lower : upper)) & ~BINARY64_SIGN;
}

INLINE binary64_t half_gap(value_t lower, value_t upper)
{
    return midpoint64(binary64_of_order(upper), signed64(binary64_of_order(lower), -1));
}

#else

#ifdef IS_SIGNED
#define KEY_OF_ZERO (1u << (ELEMENT_BITS - 1))
#else
#define KEY_OF_ZERO 0u
#endif

INLINE sort_key_t key_of(value_t value)
{
    return (uint)value + KEY_OF_ZERO;
}

INLINE value_t value_of_key(sort_key_t key)
{
    return (number_t)(key - KEY_OF_ZERO);
}

INLINE sort_key_t distance_key(value_t value, value_t lower, value_t upper)
{
    return value < upper ? (uint)lower - (uint)value : (uint)value - (uint)upper;
}

INLINE real_t distance_of_key(sort_key_t key)
{
    return key;
}

INLINE real_t half_gap(value_t lower, value_t upper)
{
    return REAL((uint)upper - (uint)lower) * REAL(0.5f);
}

#endif

/* The keys at two ranks, the same or neighbours. */
typedef struct
{
    sort_key_t lower;
    sort_key_t upper;
} KeyPair;

/* Two ranks, and the weights of their values in a quantile. */
typedef struct
{
    uint lower;
    uint upper;
    real_t lower_weight;
    real_t upper_weight;
#ifdef WIDE_INTEGERS
    binary64_t fraction; // the upper weight, not rounded
#endif
} Ranks;

INLINE Ranks middle_ranks(uint count)
{
    const Ranks ranks = {(max(count, 1u) - 1) / 2, count / 2, REAL(0.5f), REAL(0.5f)};
    return ranks;
}

INLINE real_t interpolate(real_t lower, real_t upper, Ranks ranks)
{
    const real_t between = fma(ranks.upper_weight, upper, ranks.lower_weight * lower);
    const bool is_same = as_real_bits(lower) == as_real_bits(upper);
    return is_same ? lower : (isnan(between) ? between : clamp(between, lower, upper));
}

#ifdef WIDE_INTEGERS
/* With NumPy's roundings, as interpolate() in Ranks.cpp. */
INLINE result_t value_between(KeyPair keys, Ranks ranks)
{
    const long lower = (long)value_of_key(keys.lower);
    const long upper = (long)value_of_key(keys.upper);
    const bool from_lower = ranks.fraction < BINARY64_HALF;
    // Mesa takes a choice between the bits of 0 and 1 for an operation on doubles, which a Mali lacks.
    const binary64_t way = from_lower ? ranks.fraction : subtract64(ranks.fraction, BINARY64_ONE);
    return add64(binary64_of_long(from_lower ? lower : upper), multiply64(binary64_of_long(upper - lower), way));
}
#elif ELEMENT_BITS == 64 && !defined(BINARY64_VALUES)
/* Likewise. */
INLINE result_t value_between(KeyPair keys, Ranks ranks)
{
    const value_t lower = value_of_key(keys.lower);
    const value_t upper = value_of_key(keys.upper);
    const bool from_lower = ranks.upper_weight < 0.5;
    const value_t step = (upper - lower) * (from_lower ? ranks.upper_weight : -ranks.lower_weight);
    return isfinite(step) ? (from_lower ? lower : upper) + step : interpolate(lower, upper, ranks);
}
#elif !defined(BINARY64_VALUES)
INLINE result_t value_between(KeyPair keys, Ranks ranks)
{
    const value_t lower = value_of_key(keys.lower);
    const value_t upper = value_of_key(keys.upper);
#if !defined(REAL_VALUES) && ELEMENT_BITS == 32
    if (ranks.upper_weight == REAL(0.5f))
    {
        return REAL((long)lower + upper) * REAL(0.5f);
    }
#endif
    return interpolate(lower, upper, ranks);
}
#endif

INLINE result_t median_of(KeyPair middle)
{
#ifdef BINARY64_RESULTS
    return midpoint64(binary64_of_value(value_of_key(middle.lower)), binary64_of_value(value_of_key(middle.upper)));
#elif ELEMENT_BITS == 64
    return interpolate(value_of_key(middle.lower), value_of_key(middle.upper), middle_ranks(2));
#else
    return value_between(middle, middle_ranks(2));
#endif
}

/* The median absolute deviation, from the middle values and the middle ones among their distance_key()s. */
INLINE measure_t mad_of(KeyPair middle, KeyPair distances)
{
#ifdef BINARY64_VALUES
    return add64(half_gap(value_of_key(middle.lower), value_of_key(middle.upper)),
                 midpoint64(distances.lower, distances.upper));
#else
    const real_t inner = half_gap(value_of_key(middle.lower), value_of_key(middle.upper));
    const real_t outer =
        interpolate(distance_of_key(distances.lower), distance_of_key(distances.upper), middle_ranks(2));
    return isfinite(inner) ? inner + outer : NAN;
#endif
}

/* The place (count - 1) * quantile is rounded to 53 bits, as NumPy's is: that decides whether it falls on a value. */
INLINE Ranks ranks_of(LineQuantile quantile, uint count, uint method)
{
    const ulong steps = max(count, 1u) - 1;
    const ulong high = mul_hi(quantile.significand, steps);
    const ulong low = quantile.significand * steps;
    const uint dropped = max(high != 0 ? 75 - (int)clz(high) : 11 - (int)clz(low), 0);
    const ulong kept = high << 1 << (63 - dropped) | low >> dropped;
    const ulong twice_rest = 2 * (low & ((1UL << dropped) - 1));
    const ulong place = kept + (twice_rest + kept % 2 > 1UL << dropped ? 1 : 0);

    const uint shift = (uint)quantile.shift - dropped;
    const ulong one = 1UL << min(shift, 62u);
    const ulong rest = place & (one - 1);
    const uint below = (uint)(place >> min(shift, 62u));
    const uint above = below + (rest != 0 ? 1 : 0);

    const real_t unit = power_of_two(-(int)shift);
    Ranks ranks = {below, above, shift <= 62 ? REAL(one - rest) * unit : 1 - REAL(rest) * unit, REAL(rest) * unit};
#ifdef WIDE_INTEGERS
    ranks.fraction = rounded64(rest, -(int)shift);
#endif
    if (method != METHOD_LINEAR)
    {
        const bool goes_up = method == METHOD_HIGHER || (method == METHOD_NEAREST && 2 * rest + below % 2 > one);
        ranks.lower = goes_up ? above : below;
        ranks.upper = ranks.lower;
    }
    return ranks;
}

#endif
