/* A chunk as vectors, for a CPU: its compiler may not reorder sums of floats, and finds no vectors in a sort. */
#ifndef CLSTAT_AXIS_SIMD_H
#define CLSTAT_AXIS_SIMD_H

#include "axis/pair.h"

#if CHUNK < 16
#define SIMD_WIDTH CHUNK
#else
#define SIMD_WIDTH 16
#endif
#define FOR_VECTORS(first) UNROLL for (uint first = 0; first < CHUNK; first += SIMD_WIDTH)

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if ELEMENT_BITS == 64
typedef JOIN(double, SIMD_WIDTH) reals_t;
#else
typedef JOIN(float, SIMD_WIDTH) reals_t;
#endif

#if ELEMENT_BITS == 64 || defined(BINARY64_VALUES)
typedef JOIN(ulong, SIMD_WIDTH) simd_bits_t;
#else
typedef JOIN(uint, SIMD_WIDTH) simd_bits_t;
#endif

#define LOAD_SIMD(first) JOIN(vload, SIMD_WIDTH)(0, first)
#define STORE_SIMD(vector, first) JOIN(vstore, SIMD_WIDTH)(vector, 0, first)

INLINE real_t simd_sum(reals_t x)
{
#if SIMD_WIDTH == 16
    x.lo += x.hi;
    x.s0123 += x.s4567;
#elif SIMD_WIDTH == 8
    x.lo += x.hi;
#endif
    return (x.s0 + x.s2) + (x.s1 + x.s3);
}

/* Element i gets element i ^ bits. Here and elsewhere, PoCL's shuffle(), min() and select() would split the vector. */
INLINE simd_bits_t simd_swap(simd_bits_t x, const uint bits)
{
#if SIMD_WIDTH == 16
    x = (bits & 1) != 0 ? x.s1032547698badcfe : x;
    x = (bits & 2) != 0 ? x.s23016745ab89efcd : x;
    x = (bits & 4) != 0 ? x.s45670123cdef89ab : x;
    return (bits & 8) != 0 ? x.s89abcdef01234567 : x;
#elif SIMD_WIDTH == 8
    x = (bits & 1) != 0 ? x.s10325476 : x;
    x = (bits & 2) != 0 ? x.s23016745 : x;
    return (bits & 4) != 0 ? x.s45670123 : x;
#else
    x = (bits & 1) != 0 ? x.s1032 : x;
    return (bits & 2) != 0 ? x.s2301 : x;
#endif
}

INLINE simd_bits_t simd_indices()
{
#if SIMD_WIDTH == 16
    return (simd_bits_t)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#elif SIMD_WIDTH == 8
    return (simd_bits_t)(0, 1, 2, 3, 4, 5, 6, 7);
#else
    return (simd_bits_t)(0, 1, 2, 3);
#endif
}

#endif
