/* Turns each lane of the exact engine's records into WideFactors. One work-item takes one lane. */
#include "common/long_float.h"
#include "order/exact_moments.h"
#include "shared/standardize.h"

/* Takes the leading 60 bits off x. */
INLINE LongFloat take_long_float(local Real *x, local Real *spare)
{
    const int exponent = exponent_above(x) - 60;
    const long units = units_of(x, exponent, NEAREST);
    set_to(spare, units, exponent);
    add_real(x, spare, -1);
    return long_float(units, exponent);
}

/* Of a positive x, by long division. */
INLINE LongFloat reciprocal_of(LongFloat x)
{
    const ulong divisor = SIGNIFICAND(x);
    ulong quotient = 0;
    ulong rest = 1UL << 61;
    NO_UNROLL for (ulong bit = 1UL << 61; bit != 0; bit >>= 1)
    {
        const bool fits = rest >= divisor;
        quotient |= fits ? bit : 0;
        rest = (fits ? rest - divisor : rest) << 1;
    }
    return long_float(quotient, -122 - EXPONENT(x));
}

kernel void standardize_wide_factors(global const long *words, const MeasuredLanes measured, global WideFactors *all)
{
    local LaneReals reals[MAX_REAL_GROUP_SIZE];

    const size_t index = get_global_id(0);
    if (index >= measured.lanes)
    {
        return;
    }
    global const long *lane = words + measured.first_word + index * measured.sums.lane_words;
    LongFloat centre = long_float(0, 0);
    LongFloat centre_rest = centre;
    LongFloat inverse = centre;
    float gain = NAN;
    if (has_finite_moments(lane, &measured.sums))
    {
        local Real *const mean = &reals[get_local_id(0)].center;
        local Real *const deviation = &reals[get_local_id(0)].spread;
        local Real *const spare = &reals[get_local_id(0)].spare;
        mean_and_deviation(mean, deviation, lane, &measured.sums, count_of_lane(lane), spare);
        gain = deviation->sign;
        if (deviation->sign != 0)
        {
            centre = take_long_float(mean, spare);
            centre_rest = take_long_float(mean, spare);
            inverse = reciprocal_of(take_long_float(deviation, spare));
        }
    }
    store_long_float(&all[index].centre, centre);
    store_long_float(&all[index].centre_rest, centre_rest);
    store_long_float(&all[index].inverse, inverse);
    all[index].gain = gain;
}
