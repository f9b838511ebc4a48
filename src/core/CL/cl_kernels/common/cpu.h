/* What only a compiler for a CPU can do. Other devices can run a CPU's launch shape too, without these.
 *
 * NATIVE_CPU  is defined if all address spaces are one, and Clang's vectors and builtins are there
 */
#ifndef CLSTAT_CPU_H
#define CLSTAT_CPU_H

#include "common/helpers.h"

#if !defined(GPU_SHAPE) && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define NATIVE_CPU
#endif

#define CACHE_LINE 64

// Memory is kept busy by asking for this many bytes beyond those that are being worked on.
#define PREFETCH_DISTANCE 4096

/* The address need not be valid. */
INLINE void prefetch_line(size_t address)
{
#ifdef NATIVE_CPU
    __builtin_prefetch((const void *)address, 0, 2);
#endif
}

#ifdef NATIVE_CPU

#ifdef __AVX512BW__
#define VECTOR_BYTES 64
#else
#define VECTOR_BYTES 32
#endif

typedef ushort ushorts_t __attribute__((ext_vector_type(VECTOR_BYTES / 2), aligned(1)));
typedef short shorts_t __attribute__((ext_vector_type(VECTOR_BYTES / 2)));
typedef uint uints_t __attribute__((ext_vector_type(VECTOR_BYTES / 4)));

/* For each two neighbours, the sum of their products. All factors must be below 256. */
INLINE uints_t pair_products(ushorts_t a, ushorts_t b)
{
#ifdef __AVX512BW__
    return __builtin_astype(__builtin_ia32_pmaddwd512(__builtin_astype(a, shorts_t), __builtin_astype(b, shorts_t)),
                            uints_t);
#elif defined(__AVX2__)
    return __builtin_astype(__builtin_ia32_pmaddwd256(__builtin_astype(a, shorts_t), __builtin_astype(b, shorts_t)),
                            uints_t);
#else
    const uints_t products = __builtin_astype(a * b, uints_t);
    return (products & 0xffff) + (products >> 16);
#endif
}

INLINE uint sum_of_lanes(uints_t lanes)
{
#if VECTOR_BYTES == 64
    const uint8 eight = lanes.lo + lanes.hi;
#else
    const uint8 eight = lanes;
#endif
    const uint4 four = eight.lo + eight.hi;
    return (four.x + four.z) + (four.y + four.w);
}

typedef struct
{
    ushorts_t pairs; // holds 128 vectors
    uints_t squares;
} ByteSums;

INLINE void add_bytes(ByteSums *sums, ushorts_t bytes)
{
    const ushorts_t even = bytes & (ushort)255;
    const ushorts_t odd = bytes >> 8;
    sums->pairs += even + odd;
    sums->squares += pair_products(even, even) + pair_products(odd, odd);
}

/* A vector of which the first count bytes have all bits set. */
INLINE ushorts_t leading_bytes(size_t count)
{
    typedef char chars_t __attribute__((ext_vector_type(VECTOR_BYTES)));
    chars_t numbers;
    UNROLL for (uint i = 0; i < VECTOR_BYTES; ++i)
    {
        numbers[i] = (char)i;
    }
    return __builtin_astype(numbers < (char)count, ushorts_t);
}

/* The sum of up to 65,536 bytes, and that of their squares. */
INLINE uint2 sums_of_bytes(const uchar *bytes, size_t count)
{
    if (count < VECTOR_BYTES)
    {
        uint2 sums = 0;
        NO_UNROLL for (size_t i = 0; i < count; ++i)
        {
            sums += (uint2)(bytes[i], bytes[i] * bytes[i]);
        }
        return sums;
    }
    // A load across two cache lines costs as much as two, so only those at the ends are unaligned.
    size_t next = -(size_t)bytes % VECTOR_BYTES;
    const size_t tail = (count - next) % VECTOR_BYTES;
    ByteSums sums = {0, 0};
    add_bytes(&sums, *(const ushorts_t *)bytes & leading_bytes(next));
    add_bytes(&sums, *(const ushorts_t *)(bytes + count - VECTOR_BYTES) & ~leading_bytes(VECTOR_BYTES - tail));
    uints_t totals = 0;
    do
    {
        const size_t end = count - tail - next < 120 * VECTOR_BYTES ? count - tail : next + 120 * VECTOR_BYTES;
        _Pragma("unroll 4") for (; next != end; next += VECTOR_BYTES)
        {
            add_bytes(&sums, *(const ushorts_t *)(bytes + next));
        }
        totals += (__builtin_astype(sums.pairs, uints_t) & 0xffff) + (__builtin_astype(sums.pairs, uints_t) >> 16);
        sums.pairs = 0;
    } while (next != count - tail);
    return (uint2)(sum_of_lanes(totals), sum_of_lanes(sums.squares));
}

#endif

#endif
