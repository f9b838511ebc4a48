/* Distances of pixels, and their sums over windows.
 *
 * -DPATCH, -DSTEP  the width of a patch, and the pixels between queries
 * -DL1             absolute differences in place of squared ones
 * -DLANES          2, 4 or 8: work on that many neighbouring candidates at once
 *
 * sum_t  a sum of distances, in each lane
 */
#ifndef CLSTAT_VIDEO_DISTANCE_H
#define CLSTAT_VIDEO_DISTANCE_H

#include "video/staged.h"

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)
#ifdef LANES
#define IN_LANES(name) JOIN(name, LANES)
#else
#define IN_LANES(name) name
#endif

#if defined(BYTES)
#define SUM uint
#elif defined(SHORTS)
#define SUM ulong
#elif defined(HALVES)
#define SUM half
#else
#define SUM float
#endif
typedef IN_LANES(SUM) sum_t;

#if defined(BYTES) || defined(SHORTS)
#define EXACT_SUMS
#define EMPTY_SUM ((sum_t)0)
#else
// Adding to -0 changes nothing, so compilers leave that addition out.
#define EMPTY_SUM ((sum_t)(SUM)-0.0f)
#endif

#if defined(FLOATS) || defined(HALVES)
#define OPERAND SUM
#else
#define OPERAND uint
#endif
typedef IN_LANES(OPERAND) operand_t;

INLINE operand_t load_operands(global const staged_t *first)
{
#ifdef LANES
    return IN_LANES(JOIN(convert_, OPERAND))(IN_LANES(vload)(0, first));
#else
    return *first;
#endif
}

/* The sum plus the distance of two values. */
INLINE sum_t add_distance(sum_t sum, operand_t a, operand_t b)
{
#if defined(EXACT_SUMS) && defined(L1)
    return sum + IN_LANES(JOIN(convert_, SUM))(max(a, b) - min(a, b));
#elif defined(EXACT_SUMS)
    // The difference may wrap, but its square is below 2^32.
    return sum + IN_LANES(JOIN(convert_, SUM))((a - b) * (a - b));
#else
#ifdef WORDS
    const sum_t difference = IN_LANES(convert_float)(max(a, b) - min(a, b));
#else
    const sum_t difference = a - b;
#endif
#if defined(L1)
    return sum + fabs(difference);
#elif defined(STRIPS)
    // Two kernels must get the same bits, so fusing is not left to the compiler.
    return fma(difference, difference, sum);
#else
    return sum + difference * difference;
#endif
#endif
}

/* The sum plus the distance of two pixels. Channels are added up first, which keeps chains of roundings short. */
INLINE sum_t add_pixel(sum_t sum, const operand_t own[PLANES], global const staged_t *other, int plane_pitch)
{
    sum_t pixel = PLANES == PARTS ? sum : EMPTY_SUM;
    UNROLL for (int plane = 0; plane < PLANES; plane += PARTS)
    {
#ifdef SPLIT
        operand_t difference = EMPTY_SUM;
        UNROLL for (int part = 0; part < PARTS; ++part)
        {
            difference += own[plane + part] - load_operands(other + (plane + part) * plane_pitch);
        }
        pixel = add_distance(pixel, difference, (operand_t)0);
#else
        pixel = add_distance(pixel, own[plane], load_operands(other + plane * plane_pitch));
#endif
    }
    return PLANES == PARTS ? pixel : sum + pixel;
}

INLINE cost_t cost_of(SUM sum)
{
#if defined(EXACT_SUMS)
    return sum;
#elif defined(INLINE_PTX) && !defined(HALVES)
    // NVIDIA's arithmetic makes no NaN but NAN_COST.
    return as_uint(sum);
#else
    const uint bits = as_uint((float)sum);
    return bits > as_uint(INFINITY) ? NAN_COST : bits;
#endif
}

/* Pixels that count queries in a line cover. */
#define SPAN(count) (((count)-1) * STEP + PATCH)

/* Queries in a line whose patches all share a pixel. */
#define OVERLAPPING ((PATCH - 1) / STEP + 1)

/* sums[q] becomes the sum of terms q * STEP to q * STEP + PATCH - 1, where ADD(sum, i) adds term i.
 *
 * Overlapping windows are cut at one place, and summed outwards from it. Nothing is subtracted, so a NaN or a huge term
 * spoils only the windows that hold it; and no term is added more than twice, however wide they are.
 */
#define SUM_WINDOWS(sums, count, ADD)                                                                                  \
    UNROLL for (int first_ = 0; first_ < (count); first_ += OVERLAPPING)                                               \
    {                                                                                                                  \
        sum_t before_ = EMPTY_SUM;                                                                                     \
        UNROLL for (int i_ = PATCH - 1; i_ >= 0; --i_)                                                                 \
        {                                                                                                              \
            before_ = ADD(before_, first_ * STEP + i_);                                                                \
            if (i_ % STEP == 0 && first_ + i_ / STEP < (count))                                                        \
            {                                                                                                          \
                (sums)[first_ + i_ / STEP] = before_;                                                                  \
            }                                                                                                          \
        }                                                                                                              \
        sum_t after_ = EMPTY_SUM;                                                                                      \
        UNROLL for (int i_ = 1; i_ <= (OVERLAPPING - 1) * STEP; ++i_)                                                  \
        {                                                                                                              \
            if (first_ * STEP + PATCH + i_ <= SPAN(count))                                                             \
            {                                                                                                          \
                after_ = ADD(after_, first_ * STEP + PATCH + i_ - 1);                                                  \
                if (i_ % STEP == 0)                                                                                    \
                {                                                                                                      \
                    (sums)[first_ + i_ / STEP] += after_;                                                              \
                }                                                                                                      \
            }                                                                                                          \
        }                                                                                                              \
    }

/* As SUM_WINDOWS, of an array. Integers can slide their window instead, at one operation a term. */
#if defined(EXACT_SUMS) && STEP == 1 && PATCH > 2
#define SUM_ARRAY_WINDOWS(sums, count, terms)                                                                          \
    {                                                                                                                  \
        sum_t sum_ = 0;                                                                                                \
        UNROLL for (int i_ = 0; i_ < SPAN(count); ++i_)                                                                \
        {                                                                                                              \
            sum_ += (terms)[i_] - (i_ >= PATCH ? (terms)[i_ >= PATCH ? i_ - PATCH : 0] : (sum_t)0);                    \
            if (i_ >= PATCH - 1)                                                                                       \
            {                                                                                                          \
                (sums)[i_ - PATCH + 1] = sum_;                                                                         \
            }                                                                                                          \
        }                                                                                                              \
    }
#else
#define ADD_ARRAY_TERM(sum, i) ((sum) + terms_[i])
#define SUM_ARRAY_WINDOWS(sums, count, terms)                                                                          \
    {                                                                                                                  \
        const sum_t *const terms_ = (terms);                                                                           \
        SUM_WINDOWS(sums, count, ADD_ARRAY_TERM)                                                                       \
    }
#endif

#endif
