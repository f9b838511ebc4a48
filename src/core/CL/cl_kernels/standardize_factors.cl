/* Turns each lane of the exact engine's records into Factors. One work-item takes one lane. */
#include "order/exact_moments.h"
#include "shared/standardize.h"

INLINE void set_factors(global Factors *factors, float scale, float centre, float centre_rest, float inverse)
{
    factors->scale = scale;
    factors->centre = centre;
    factors->centre_rest = centre_rest;
    factors->inverse = inverse;
}

/* Of 8- or 16-bit values, whose sums fit a word: this takes a small part of the time that a Real would. */
INLINE void derive_from_integers(global Factors *factors, global const long *lane, const SumLayout *layout)
{
    const ulong count = count_of_lane(lane);
    const long sum = lane[layout->sum_at];
    const long whole = (sum + (sum < 0 ? -(long)count : (long)count) / 2) / (long)count;
    const long rest = sum - whole * (long)count;

    // The squares about the whole number nearest to the mean. Terms may wrap; the result does not.
    const ulong squares =
        lane[layout->squares_at] + (layout->squares_words > 1 ? (ulong)lane[layout->squares_at + 1] << 32 : 0);
    const ulong near_squares = squares - (ulong)whole * (ulong)(sum + rest);
    const float fraction = (float)rest / (float)count;
    const float variance = fma(-fraction, fraction, (float)near_squares / (float)count);

    const bool is_flat = near_squares == 0;
    set_factors(factors, is_flat ? 0 : 1, is_flat ? 0 : (float)whole, fraction, is_flat ? 0 : rsqrt(variance));
}

/* Takes the nearest float off x. */
INLINE float take_float(local Real *x, local Real *spare)
{
    const long order = order_of_real(x, FLOAT_FORMAT, NEAREST);
    add_order(x, -order, FLOAT_FORMAT, spare);
    return as_float((uint)(order < 0 ? 0x80000000L - order : order));
}

INLINE void derive_from_floats(global Factors *factors, global const long *lane, const SumLayout *layout,
                               local LaneReals *reals)
{
    local Real *const mean = &reals->center;
    local Real *const deviation = &reals->spread;
    mean_and_deviation(mean, deviation, lane, layout, count_of_lane(lane), &reals->spare);
    if (deviation->sign == 0)
    {
        set_factors(factors, 0, 0, 0, 0);
        return;
    }
    const int exponent = clamp(exponent_above(deviation), -126, 126);
    scale_real(mean, 1, -exponent, &reals->spare);
    const float centre = take_float(mean, &reals->spare);
    const float centre_rest = take_float(mean, &reals->spare);
    scale_real(deviation, 1, -exponent, &reals->spare);
    const float inverse = 1 / as_float((uint)order_of_real(deviation, FLOAT_FORMAT, NEAREST));
    set_factors(factors, as_float((127 - exponent) << 23), centre, centre_rest, inverse);
}

kernel void standardize_factors(global const long *words, const MeasuredLanes measured, global Factors *all)
{
    local LaneReals reals[MAX_REAL_GROUP_SIZE];

    const size_t index = get_global_id(0);
    if (index >= measured.lanes)
    {
        return;
    }
    global const long *lane = words + measured.first_word + index * measured.sums.lane_words;
    if (!has_finite_moments(lane, &measured.sums))
    {
        set_factors(all + index, NAN, NAN, NAN, NAN);
    }
    else if (measured.sums.format == INTEGER_FORMAT)
    {
        derive_from_integers(all + index, lane, &measured.sums);
    }
    else
    {
        derive_from_floats(all + index, lane, &measured.sums, reals + get_local_id(0));
    }
}
