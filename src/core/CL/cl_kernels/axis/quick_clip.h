/* Clipping of resident floats by their deviation, at six operations for each value and pass.
 *
 * A pass sums the offsets from a pivot, and their squares. That is accurate only while the pivot is near the mean and
 * the squares are in range; where it finds otherwise, it moves the pivot or changes the scale, and is repeated.
 */
#ifndef CLSTAT_AXIS_QUICK_CLIP_H
#define CLSTAT_AXIS_QUICK_CLIP_H

#include "axis/held.h"

typedef struct
{
    real_t count;
    real_t sum;
    real_t squares;
} Offsets;

INLINE void merge_offsets(Offsets *a, const Offsets *b)
{
    a->count += b->count;
    a->sum += b->sum;
    a->squares += b->squares;
}

DEFINE_TEAM_MERGE(merge_team_offsets, Offsets, merge_offsets)

/* Of value * scale - pivot, for the values within the bounds among the first few chunks. */
INLINE Offsets offsets_of(const value_t *values, const uint held, Bounds bounds, real_t scale, real_t pivot)
{
    Offsets total = {0, 0, 0};
    Pair long_sum = pair(0, 0);
    Pair long_squares = pair(0, 0);
    OVER_HELD for (uint start = 0; start < held; start += CHUNK)
    {
        // Rounding errors grow with the length of a chain of additions.
        Offsets part = {0, 0, 0};
#ifdef GPU_SHAPE
        FOR_CHUNK(i)
        {
            const real_t offset = fma(values[start + i], scale, -pivot);
#if defined(INLINE_PTX) && ELEMENT_BITS != 64
            // The compiler would keep all the comparisons' results, and select instead of skipping.
            __asm__(
                "{ .reg .pred p; setp.ge.f32 p, %3, %4; setp.le.and.f32 p, %3, %5, p; @p add.rn.f32 %0, %0, 0f3F800000;"
                "@p add.rn.f32 %1, %1, %6; @p fma.rn.f32 %2, %6, %6, %2; }"
                : "+f"(part.count), "+f"(part.sum), "+f"(part.squares)
                : "f"(values[start + i]), "f"(bounds.lower), "f"(bounds.upper), "f"(offset));
#else
            if (is_within(values[start + i], bounds))
            {
                part.count += 1;
                part.sum += offset;
                part.squares = fma(offset, offset, part.squares);
            }
#endif
        }
#else
        const reals_t x = LOAD_LANES(values + start);
        const reals_t kept =
            x >= bounds.lower && x <= bounds.upper ? fma(x, (reals_t)scale, (reals_t)-pivot) : (reals_t)0;
        part.count = sum_of_lanes(x >= bounds.lower && x <= bounds.upper ? (reals_t)1 : (reals_t)0);
        part.sum = sum_of_lanes(kept);
        part.squares = sum_of_lanes(kept * kept);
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

#define SCALE_STEP (REAL_BIAS / 3)
#define HIGHEST_SCALE (3 * SCALE_STEP - 3)

/* Every work-item calls this. Returns whether the description is accurate enough to be the result. */
INLINE bool clip_quickly(Clip *clip, Description *left, const value_t *values, Shared shared,
                         local Offsets *shared_offsets, local uint *flag, const LineJob *job, const Seat *seat)
{
#ifdef MEDIAN_CENTRE
    real_t pivot = NAN;
#else
    Offsets first = offsets_of(values, CHUNK, clip->kept, 1, 0);
    merge_team_offsets(&first, shared_offsets, job, seat);
    real_t pivot = first.sum * reciprocal(first.count);
#endif
    int exponent = 0; // of the scale

    bool is_active = true;
    do
    {
#ifdef MEDIAN_CENTRE
        uint ranked;
        const KeyPair middle = middle_within(values, clip->kept, &ranked, shared, job, seat);
        const real_t lower_middle = value_of_key(middle.lower);
        pivot = isnan(pivot) ? lower_middle : pivot;
#endif
        pivot = isfinite(pivot) ? pivot : 0;
        const real_t scale = power_of_two(exponent);
        const real_t unit = power_of_two(-exponent);
        const real_t scaled_pivot = pivot * scale;
        Offsets offsets = offsets_of(values, CAPACITY, clip->kept, scale, scaled_pivot);
        merge_team_offsets(&offsets, shared_offsets, job, seat);

        const uint count = (uint)offsets.count;
        const real_t inverse = reciprocal(fmax(offsets.count, REAL(1)));
        const real_t guess = offsets.sum * inverse;
        const real_t shift = fma(fma(-guess, offsets.count, offsets.sum), inverse, guess);
        const real_t squares = fmax(fma(-shift, offsets.sum, offsets.squares), REAL(0));
        const Pair mean = exact_sum(scaled_pivot, shift);
        const bool has_finished = has_ended(clip, count, job);

        // Beside a pivot that is not tiny, even the least offset has a normal square.
        const bool is_too_large = !(offsets.squares < REAL_MAX / 256);
        const bool is_too_small = offsets.squares < power_of_two(-2 * SCALE_STEP) &&
                                  fabs(scaled_pivot) < power_of_two(-SCALE_STEP / 4) && exponent < HIGHEST_SCALE &&
                                  count != 0;
        const bool is_off_centre =
            shift * offsets.sum > (has_finished ? REAL(1.1f) : 3) * squares && mean.high * unit != pivot;
        if (is_active)
        {
            if (is_too_large || is_too_small)
            {
                exponent = is_too_large ? exponent - SCALE_STEP : min(exponent + SCALE_STEP, HIGHEST_SCALE);
            }
            else if (has_finished && !is_off_centre)
            {
                const uint ddof = job->parameters[DDOF];
                left->count = count;
                left->mean = count != 0 ? mean.high * unit : NAN;
                left->stddev = count > ddof ? square_root(squares / REAL(count - ddof)) * unit : NAN;
                is_active = false;
            }
            else
            {
                pivot = clamp(mean.high * unit, -REAL_MAX, REAL_MAX);
                if (!is_off_centre)
                {
                    const real_t spread = square_root(squares * inverse) * unit;
#ifdef MEDIAN_CENTRE
                    const Estimate estimate = {lower_middle, half_gap(lower_middle, value_of_key(middle.upper)),
                                               spread};
#else
                    const Estimate estimate = {pivot, mean.low * unit, spread};
#endif
                    reject_outliers(clip, estimate, count, job);
                }
            }
        }
    } while (any_in_group(is_active, flag));

    // The sum's errors go with the spread, but the mean's bound with the values' magnitude.
    return left->count == 0 || fabs(left->mean) > 4 * left->stddev || left->stddev == 0;
}

#endif
