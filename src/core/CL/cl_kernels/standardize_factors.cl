/* Turns each lane of the exact engine's records into Factors. One work-item takes one lane. */
#include "common/factors.h"
#include "order/lane_records.h"

/* Of 8- or 16-bit values, whose sums fit a word: this takes a small part of the time that a Real would. */
INLINE Factors factors_of_integers(global const long *lane, SumFields fields, ulong count)
{
    const long sum = lane[fields.sum_at];
    const long whole = (sum + (sum < 0 ? -(long)count : (long)count) / 2) / (long)count;
    const long rest = sum - whole * (long)count;

    // The squares about the whole number nearest to the mean. Terms may wrap; the result does not.
    const ulong squares =
        lane[fields.squares_at] + (fields.squares_words > 1 ? (ulong)lane[fields.squares_at + 1] << 32 : 0);
    const ulong near_squares = squares - (ulong)whole * (ulong)(sum + rest);
    const float fraction = (float)rest / (float)count;
    const float variance = fma(-fraction, fraction, (float)near_squares / (float)count);

    const Factors flat = {0, 0, 0, 0};
    const Factors factors = {1, (float)whole, fraction, rsqrt(variance)};
    return near_squares != 0 ? factors : flat;
}

/* Takes the nearest float off x. */
static float take_float(Real *x)
{
    const Format format = {23, -149};
    const long order = order_of_real(x, format, NEAREST);
    add_order(x, -order, format);
    return as_float((uint)(order < 0 ? 0x80000000L - order : order));
}

static void factors_of_floats(Factors *factors, global const long *lane, const Records *records, ulong count)
{
    Real mean;
    Real deviation;
    mean_and_deviation(&mean, &deviation, records->fields, records->unit_exponent, lane, count);
    const bool is_flat = deviation.sign == 0;
    const int exponent = is_flat ? 0 : clamp(exponent_above(&deviation), -126, 126);
    scale_real(&mean, is_flat ? 0 : 1, -exponent);
    scale_real(&deviation, 1, -exponent);
    factors->scale = is_flat ? 0 : as_float((127 - exponent) << 23);
    factors->centre = take_float(&mean);
    factors->centre_rest = take_float(&mean);
    factors->inverse = is_flat ? 0 : 1 / take_float(&deviation);
}

kernel void standardize_factors(global const long *words, const Records records, global Factors *all)
{
    const uint index = get_global_id(0);
    if (index >= records.lanes)
    {
        return;
    }
    global const long *lane = lane_of(words, &records, index);
    const ulong count = lane[0];
    Factors factors = {NAN, NAN, NAN, NAN};
    if (count != 0 && records.is_float == 0)
    {
        factors = factors_of_integers(lane, records.fields, count);
    }
    else if (has_finite_moments(lane, &records))
    {
        factors_of_floats(&factors, lane, &records, count);
    }
    all[index] = factors;
}
