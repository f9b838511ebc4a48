/* Turns each lane of the exact engine's records into WideFactors. One work-item takes one lane. */
#include "common/factors.h"
#include "order/lane_records.h"

/* Takes the leading 60 bits off x. */
static LongFloat take_long_float(Real *x)
{
    const int exponent = exponent_above(x) - 60;
    const long units = units_of(x, exponent, NEAREST);
    Real taken;
    set_to(&taken, units, exponent);
    add_real(x, &taken, -1);
    return long_float(units, exponent);
}

/* Of a positive x, by long division. */
static LongFloat reciprocal_of(LongFloat x)
{
    long quotient = 0;
    long rest = 1L << 61;
    NO_UNROLL for (int i = 0; i < 62; ++i)
    {
        const bool fits = rest >= SIGNIFICAND(x);
        quotient = 2 * quotient + (fits ? 1 : 0);
        rest = 2 * (rest - (fits ? SIGNIFICAND(x) : 0));
    }
    return long_float(quotient, -122 - EXPONENT(x));
}

kernel void standardize_wide_factors(global const long *words, const Records records, global WideFactors *all)
{
    const uint index = get_global_id(0);
    if (index >= records.lanes)
    {
        return;
    }
    global const long *lane = lane_of(words, &records, index);
    const LongFloat zero = long_float(0, 0);
    WideFactors factors = {zero, zero, zero, NAN};
    if (has_finite_moments(lane, &records))
    {
        Real mean;
        Real deviation;
        mean_and_deviation(&mean, &deviation, records.fields, records.unit_exponent, lane, lane[0]);
        factors.gain = deviation.sign;
        if (deviation.sign != 0)
        {
            factors.centre = take_long_float(&mean);
            factors.centre_rest = take_long_float(&mean);
            factors.inverse = reciprocal_of(take_long_float(&deviation));
        }
    }
    all[index] = factors;
}
