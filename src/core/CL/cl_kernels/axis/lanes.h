/* A chunk as vectors, for a CPU: its compiler may not reorder sums of floats, and finds no vectors in a sort. */
#ifndef CLSTAT_AXIS_LANES_H
#define CLSTAT_AXIS_LANES_H

#include "axis/pair.h"

#if CHUNK < 16
#define LANES CHUNK
#else
#define LANES 16
#endif
#define FOR_VECTORS(first) UNROLL for (uint first = 0; first < CHUNK; first += LANES)

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if ELEMENT_BITS == 64
typedef JOIN(double, LANES) reals_t;
#else
typedef JOIN(float, LANES) reals_t;
#endif

#if ELEMENT_BITS == 64 || defined(BINARY64_VALUES)
typedef JOIN(ulong, LANES) lane_bits_t;
#else
typedef JOIN(uint, LANES) lane_bits_t;
#endif

#define LOAD_LANES(first) JOIN(vload, LANES)(0, first)
#define STORE_LANES(lanes, first) JOIN(vstore, LANES)(lanes, 0, first)

INLINE real_t sum_of_lanes(reals_t x)
{
#if LANES == 16
    x.lo += x.hi;
    x.s0123 += x.s4567;
#elif LANES == 8
    x.lo += x.hi;
#endif
    return (x.s0 + x.s2) + (x.s1 + x.s3);
}

/* Lane i gets lane i ^ bits. Here and elsewhere, PoCL's shuffle(), min() and select() would split the vector. */
INLINE lane_bits_t swap_lanes(lane_bits_t x, const uint bits)
{
#if LANES == 16
    x = (bits & 1) != 0 ? x.s1032547698badcfe : x;
    x = (bits & 2) != 0 ? x.s23016745ab89efcd : x;
    x = (bits & 4) != 0 ? x.s45670123cdef89ab : x;
    return (bits & 8) != 0 ? x.s89abcdef01234567 : x;
#elif LANES == 8
    x = (bits & 1) != 0 ? x.s10325476 : x;
    x = (bits & 2) != 0 ? x.s23016745 : x;
    return (bits & 4) != 0 ? x.s45670123 : x;
#else
    x = (bits & 1) != 0 ? x.s1032 : x;
    return (bits & 2) != 0 ? x.s2301 : x;
#endif
}

INLINE lane_bits_t lane_numbers()
{
#if LANES == 16
    return (lane_bits_t)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
#elif LANES == 8
    return (lane_bits_t)(0, 1, 2, 3, 4, 5, 6, 7);
#else
    return (lane_bits_t)(0, 1, 2, 3);
#endif
}

#endif
