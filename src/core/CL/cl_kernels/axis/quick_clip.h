/* Clipping of floats by their deviation.
 *
 * A pass sums the offsets from a pivot, and their squares. That is accurate only while the pivot is near the mean and
 * the squares are in range; where it finds otherwise, it moves the pivot or changes the scale, and is repeated.
 *
 * A header before this one defines the Source of the values, and offsets_of_kept(), which makes a pass over it.
 * With COUNTS_AHEAD it defines count_within() too, which can spare the last pass.
 */
#ifndef CLSTAT_AXIS_QUICK_CLIP_H
#define CLSTAT_AXIS_QUICK_CLIP_H

#include "axis/clipping.h"
#include "axis/offsets.h"

#define SCALE_STEP (REAL_BIAS / 3)
#define HIGHEST_SCALE (3 * SCALE_STEP - 3)
// How much of a pass's sum of squares may cancel, in multiples of what is left.
#define CANCELLED_IN_BOUNDS REAL(3)
#define CANCELLED_IN_RESULT REAL(1.1f)

/* About a whole number, the offsets of integers and their sum are exact. */
INLINE real_t pivot_near(real_t x)
{
#ifdef IS_FLOAT
    return x;
#else
    return rint(x);
#endif
}

/* Every work-item calls this. Returns whether the description is accurate enough to be the result.
 *
 * The first pivot is a guess at the middle. It may be NaN, and about a median it must be.
 */
INLINE bool clip_quickly(Clip *clip, Description *left, Source *source, real_t pivot, const Line *line, Shared shared,
                         const LineJob *job, const Item *item)
{
#ifndef MEDIAN_CENTRE
    pivot = isfinite(pivot) ? pivot_near(pivot) : 0;
#endif
    int exponent = 0; // of the scale

    // A line that has finished repeats its last pass, with the same outcome, while its neighbours go on.
    uint count;
    real_t shift;
    real_t squares;
    bool is_active;
    do
    {
#ifdef MEDIAN_CENTRE
        const KeyPair middle = middle_within(source, clip->kept, &count, shared, job, item);
        const real_t lower_middle = value_of_key(middle.lower);
        pivot = !isnan(pivot) ? pivot : (isfinite(lower_middle) ? lower_middle : 0);
#endif
        const real_t scale = power_of_two(exponent);
        const real_t unit = power_of_two(-exponent);
        const real_t scaled_pivot = pivot * scale;
        Offsets offsets = offsets_of_kept(source, clip, scale, scaled_pivot, line, job, item);
        reduce_offsets(&offsets, shared.offsets, job, item);

        count = (uint)offsets.count;
        const real_t inverse = reciprocal(fmax(offsets.count, REAL(1)));
        const real_t guess = offsets.sum * inverse;
        shift = fma(fma(-guess, offsets.count, offsets.sum), inverse, guess);
        squares = fmax(fma(-shift, offsets.sum, offsets.squares), REAL(0));
#ifdef IS_FLOAT
        const real_t mean = clamp((scaled_pivot + shift) * unit, -REAL_MAX, REAL_MAX);
#else
        const real_t mean = pivot + shift;
#endif
        const real_t cancelled = shift * offsets.sum;
        const bool has_finished = has_ended(clip, count, job);

#ifdef IS_FLOAT
        // Beside a pivot that is not tiny, even the least offset has a normal square.
        const bool is_too_large = !(offsets.squares < REAL_MAX / 256);
        const bool is_too_small = offsets.squares < power_of_two(-2 * SCALE_STEP) &&
                                  fabs(scaled_pivot) < power_of_two(-SCALE_STEP / 4) && exponent < HIGHEST_SCALE &&
                                  count != 0;
#else
        const bool is_too_large = false;
        const bool is_too_small = false;
#endif
        is_active = true;
        if (is_too_large || is_too_small)
        {
            exponent = is_too_large ? exponent - SCALE_STEP : min(exponent + SCALE_STEP, HIGHEST_SCALE);
        }
        else if (cancelled > (has_finished ? CANCELLED_IN_RESULT : CANCELLED_IN_BOUNDS) * squares &&
                 pivot_near(mean) != pivot)
        {
            pivot = pivot_near(mean);
        }
        else if (has_finished)
        {
            is_active = false;
        }
        else
        {
            const real_t spread = square_root(squares * inverse) * unit;
#ifdef MEDIAN_CENTRE
            const Estimate estimate = {lower_middle, half_gap(lower_middle, value_of_key(middle.upper)), spread};
#else
            // At the ends of the range, the mean's distance from the pivot may overflow.
            const Estimate estimate = {mean, (fma(-mean, scale, scaled_pivot) + shift) * unit, spread};
#endif
            reject_outliers(clip, estimate, count, job);
#ifdef COUNTS_AHEAD
            is_active = clip->iterations < 2 || cancelled > CANCELLED_IN_RESULT * squares ||
                        count_within(source, clip->kept) != count;
#endif
            // Outliers pull the mean away from the pivot, but widen the spread by more.
            pivot = is_active && cancelled > squares / 2 ? pivot_near(mean) : pivot;
        }
    } while (any_in_group(is_active, shared.flag));

#ifdef WIDE_INTEGERS
    return false;
#else
    const uint ddof = job->parameters.ddof;
    const real_t unit = power_of_two(-exponent);
    left->count = count;
    left->mean = count != 0 ? fma(pivot, power_of_two(exponent), shift) * unit : NAN;
    left->stddev = count > ddof ? square_root(over_count(squares, count - ddof)) * unit : NAN;

#ifndef IS_FLOAT
    // No partial sum of such offsets reaches 2^24, so only the shift and the mean were rounded.
    if (REAL(count) * squares < 0x1p44f && fabs(shift) <= 2 * fabs(left->mean))
    {
        return true;
    }
#endif
    // The sum's errors go with the spread, but the mean's bound with the values' magnitude.
    return count == 0 || fabs(left->mean) > 4 * left->stddev || left->stddev == 0;
#endif
}

#endif
