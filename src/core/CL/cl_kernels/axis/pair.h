/* real_t, the type of per-line results, and numbers of twice its precision.
 *
 * -DMOBILE_GPU  divisions and 64-bit integers are slow
 */
#ifndef CLSTAT_AXIS_PAIR_H
#define CLSTAT_AXIS_PAIR_H

#include "common/element.h"

// A product whose error is taken must be rounded as written.
#pragma OPENCL FP_CONTRACT OFF

#if ELEMENT_BITS == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real_t;
typedef ulong real_bits_t;
#define as_real as_double
#define as_real_bits as_ulong
#define REAL_MAX DBL_MAX
#define REAL_FRACTION_BITS 52
#define REAL_BIAS 1023
#else
typedef float real_t;
typedef uint real_bits_t;
#define as_real as_float
#define as_real_bits as_uint
#define REAL_MAX FLT_MAX
#define REAL_FRACTION_BITS 23
#define REAL_BIAS 127
#endif

#define REAL(x) ((real_t)(x))
#define REAL_SIGN_BIT ((real_bits_t)1 << (8 * sizeof(real_t) - 1))

/* 2^exponent, or 0 below the normal numbers. */
INLINE real_t power_of_two(int exponent)
{
    return as_real((real_bits_t)max(exponent + REAL_BIAS, 0) << REAL_FRACTION_BITS);
}

/* Within a few ulp of 1 / x, for x well inside the normal range. */
INLINE real_t reciprocal(real_t x)
{
#if defined(INLINE_PTX) && ELEMENT_BITS != 64
    // native_recip() spends three more instructions on subnormals.
    __asm__("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
#elif defined(MOBILE_GPU) && ELEMENT_BITS != 64
    // A quarter of the instructions of a division, which must care for the ends of the range.
    const real_t guess = native_recip(x);
    return fma(fma(-x, guess, 1), guess, guess);
#else
    return 1 / x;
#endif
}

/* Within 3 ulp. */
INLINE real_t over_count(real_t x, uint count)
{
#ifdef MOBILE_GPU
    return x * reciprocal(count);
#else
    return x / REAL(count);
#endif
}

/* Some devices' roots are 3 ulp off, which one step of Newton's method repairs. */
INLINE real_t square_root(real_t x)
{
    const real_t root = sqrt(x);
    return root > 0 ? fma(fma(-root, root, x), reciprocal(2 * root), root) : root;
}

/* high + low */
typedef struct
{
    real_t high;
    real_t low;
} Pair;

INLINE Pair pair(real_t high, real_t low)
{
    const Pair both = {high, low};
    return both;
}

INLINE Pair exact_sum(real_t a, real_t b)
{
    const real_t sum = a + b;
    const real_t part_of_b = sum - a;
    return pair(sum, (a - (sum - part_of_b)) + (b - part_of_b));
}

INLINE Pair exact_product(real_t a, real_t b)
{
    const real_t product = a * b;
    return pair(product, fma(a, b, -product));
}

INLINE Pair add_pairs(Pair a, Pair b)
{
    const Pair sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

/* Kahan's summation, whose error does not grow with the number of terms. */
INLINE void add_compensated(real_t *sum, real_t *excess, real_t term)
{
    const real_t meant = term - *excess;
    const real_t before = *sum;
    *sum += meant;
    *excess = (*sum - before) - meant;
}

/* The factor is a power of two. */
INLINE Pair scale_pair(Pair x, real_t factor)
{
    return pair(x.high * factor, x.low * factor);
}

/* The high part is the quotient itself wherever real_t can hold that. */
INLINE Pair divide_pairs(Pair a, Pair b)
{
    const real_t inverse = reciprocal(b.high);
    const real_t guess = a.high * inverse;
    const real_t high = fma(fma(-guess, b.low, fma(-guess, b.high, a.high) + a.low), inverse, guess);
    return pair(high, fma(-high, b.low, fma(-high, b.high, a.high) + a.low) * inverse);
}

INLINE Pair pair_of_count(uint count)
{
    return exact_sum(REAL(count & ~0xffu), REAL(count & 0xffu));
}

INLINE Pair pair_of_long(long x)
{
    return add_pairs(exact_sum(REAL((int)(x >> 40)) * REAL(0x1p40f), REAL((uint)(x >> 16) & 0xffffff) * 65536),
                     pair(REAL((uint)x & 0xffff), 0));
}

#endif
