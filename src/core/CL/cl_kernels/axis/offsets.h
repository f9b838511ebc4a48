/* Sums of the offsets of floats from a pivot, which axis/quick_clip.h clips by. */
#ifndef CLSTAT_AXIS_OFFSETS_H
#define CLSTAT_AXIS_OFFSETS_H

#include "axis/chunk.h"

typedef struct
{
    real_t count;
    real_t sum;
    real_t squares;
#ifdef MOBILE_GPU
    // With this, one access moves the struct to or from local memory, and one register holds its address.
    real_t unused;
} __attribute__((aligned(16))) Offsets;
#else
} Offsets;
#endif

INLINE void merge_offsets(Offsets *a, const Offsets *b)
{
    a->count += b->count;
    a->sum += b->sum;
    a->squares += b->squares;
}

DEFINE_LANE_REDUCTION(reduce_offsets, Offsets, merge_offsets)

INLINE void add_offset(Offsets *total, real_t offset)
{
    total->count += 1;
    total->sum += offset;
    total->squares = fma(offset, offset, total->squares);
}

INLINE void add_offset_if(Offsets *total, real_t offset, bool counts)
{
#if defined(INLINE_PTX) && ELEMENT_BITS != 64
    // The compiler would select instead of skipping.
    __asm__("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p add.rn.f32 %0, %0, 0f3F800000; @p add.rn.f32 %1, %1, %4;"
            "@p fma.rn.f32 %2, %4, %4, %2; }"
            : "+f"(total->count), "+f"(total->sum), "+f"(total->squares)
            : "r"((uint)counts), "f"(offset));
#elif defined(MOBILE_GPU)
    // Two selections in place of three.
    const real_t term = counts ? offset : 0;
    total->count += counts ? REAL(1) : REAL(0);
    total->sum += term;
    total->squares = fma(term, term, total->squares);
#else
        if (counts)
        {
            add_offset(total, offset);
        }
#endif
}

/* NaN stands for a missing value. */
INLINE real_t median_of_three(real_t a, real_t b, real_t c)
{
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

#endif
