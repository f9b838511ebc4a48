/* The passes of axis/quick_clip.h over a line that is held in registers, at six operations for each value and pass. */
#ifndef CLSTAT_AXIS_HELD_OFFSETS_H
#define CLSTAT_AXIS_HELD_OFFSETS_H

#include "axis/held.h"

INLINE void add_offset_within(Offsets *total, real_t offset, value_t value, Bounds bounds)
{
#if defined(INLINE_PTX) && ELEMENT_BITS != 64
    // The compiler would keep all the comparisons' results, and select instead of skipping.
    __asm__("{ .reg .pred p; setp.ge.f32 p, %3, %4; setp.le.and.f32 p, %3, %5, p; @p add.rn.f32 %0, %0, 0f3F800000;"
            "@p add.rn.f32 %1, %1, %6; @p fma.rn.f32 %2, %6, %6, %2; }"
            : "+f"(total->count), "+f"(total->sum), "+f"(total->squares)
            : "f"(value), "f"(bounds.lower), "f"(bounds.upper), "f"(offset));
#else
    add_offset_if(total, offset, is_within(value, bounds));
#endif
}

/* Of value * scale - pivot, for the values within the bounds. The first few are taken on trust. */
INLINE Offsets offsets_of(const value_t *values, const int trusted, Bounds bounds, real_t scale, real_t pivot)
{
    // Adding to -0 changes nothing, so the compiler may leave it out.
    Offsets total = {-REAL(0), -REAL(0), -REAL(0)};
    Pair long_sum = pair(0, 0);
    Pair long_squares = pair(0, 0);
    FOR_HELD_CHUNKS(index)
    {
        const uint start = index * CHUNK;
        // Rounding errors grow with the length of a chain of additions.
        Offsets part = {0, 0, 0};
#ifdef GPU_SHAPE
        FOR_CHUNK(i)
        {
            const real_t offset = fma(values[start + i], scale, -pivot);
            if ((int)(start + i) < trusted)
            {
                add_offset(&part, offset);
            }
            else
            {
                add_offset_within(&part, offset, values[start + i], bounds);
            }
        }
#else
        const reals_t x = LOAD_SIMD(values + start);
        const reals_t kept =
            x >= bounds.lower && x <= bounds.upper ? fma(x, (reals_t)scale, (reals_t)-pivot) : (reals_t)0;
        part.count = simd_sum(x >= bounds.lower && x <= bounds.upper ? (reals_t)1 : (reals_t)0);
        part.sum = simd_sum(kept);
        part.squares = simd_sum(kept * kept);
#endif
#if CAPACITY <= 64
        merge_offsets(&total, &part);
#else
        long_sum = add_pairs(long_sum, pair(part.sum, 0));
        long_squares = add_pairs(long_squares, pair(part.squares, 0));
        total.count += part.count;
        total.sum = long_sum.high;
        total.squares = long_squares.high;
#endif
    }
    return total;
}

/* The first pass need compare nothing, unless its sums show a value that is not finite. */
INLINE Offsets offsets_of_kept(Source *source, const Clip *clip, real_t scale, real_t pivot, const Line *line,
                               const LineJob *job, const Item *item)
{
    const value_t *const values = source->values;
    Offsets offsets = {0, 0, NAN};
    // Mesa's compiler keeps the offsets of the first call for the second, for which a Mali has few registers.
#if defined(GPU_SHAPE) && LIKELY_VALUES != 0 && !defined(MEDIAN_CENTRE) && (!defined(MOBILE_GPU) || CAPACITY <= 16)
    if (clip->iterations == 0)
    {
        offsets = offsets_of(values, LIKELY_VALUES, clip->kept, scale, pivot);
    }
#endif
    if (!isfinite(offsets.squares))
    {
        offsets = offsets_of(values, 0, clip->kept, scale, pivot);
    }
    return offsets;
}

/* A value near the middle, whatever the outliers, for a third of the cost of a mean. Every work-item calls this. */
INLINE real_t first_pivot(const Source *source, Shared shared, const LineJob *job, const Item *item)
{
    const value_t *const values = source->values;
    real_t samples[9];
    FOR_UNROLLED(i, 9)
    {
        // Multiplying by 0 turns NO_VALUE into NaN.
        const int at = i * CAPACITY / 9;
        samples[i] = at < LIKELY_VALUES ? values[at] : fma(values[at], 0, values[at]);
    }
    const real_t middle = median_of_three(median_of_three(samples[0], samples[3], samples[6]),
                                          median_of_three(samples[1], samples[4], samples[7]),
                                          median_of_three(samples[2], samples[5], samples[8]));
#ifdef SINGLE_LANE
    return middle;
#else
    Offsets all = {isnan(middle) ? 0 : 1, isnan(middle) ? 0 : middle, 0};
    reduce_offsets(&all, shared.offsets, job, item);
    return all.sum * reciprocal(all.count);
#endif
}

#if defined(SINGLE_LANE) && defined(GPU_SHAPE) && !defined(MEDIAN_CENTRE) && CAPACITY <= 16
#define COUNTS_AHEAD

INLINE real_t count_if_within(real_t count, value_t value, Bounds bounds)
{
#if defined(INLINE_PTX) && ELEMENT_BITS != 64
    __asm__("{ .reg .pred p; setp.ge.f32 p, %1, %2; setp.le.and.f32 p, %1, %3, p; @p add.rn.f32 %0, %0, 0f3F800000; }"
            : "+f"(count)
            : "f"(value), "f"(bounds.lower), "f"(bounds.upper));
    return count;
#else
    return count + (is_within(value, bounds) ? 1 : 0);
#endif
}

/* At half the cost of a pass. So short a line hardly ever loses values twice. */
INLINE uint count_within(const Source *source, Bounds bounds)
{
    real_t count = 0;
    FOR_HELD(i)
    {
        count = count_if_within(count, source->values[i], bounds);
    }
    return (uint)count;
}
#endif

#endif
