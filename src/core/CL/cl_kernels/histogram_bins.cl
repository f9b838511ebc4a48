/* Works out a histogram's bins as numpy.histogram does in float64. See order/binning.h.
 *
 * The type is an argument, so one build serves all.
 */
#include "common/real.h"
#include "order/binning.h"

#define ORDER_OF_HALF 0x3fe0000000000000L

/* A number's leading 32 bits, and the exponent of the last of them. */
typedef int2 Leading;

INLINE Leading leading_of(local const Real *x)
{
    const int exponent = exponent_above(x) - 32;
    return (Leading)((int)bits_from(x, exponent), exponent);
}

INLINE Leading power_of_two(int exponent)
{
    return (Leading)(INT_MIN, exponent - 31);
}

/* a / b to within 2^-21 of itself, unless that is below 2^-101 or above 2^100. */
INLINE float ratio_of(Leading a, Leading b)
{
    return (float)(uint)a.x / (float)(uint)b.x * as_float((clamp(a.y - b.y, -102, 101) + 127) << 23);
}

INLINE bool is_whole(long order_of_double)
{
    const int fraction_bits = 1075 - (int)(abs(order_of_double) >> 52);
    return order_of_double == 0 || fraction_bits <= 0 ||
           (fraction_bits <= 52 && abs(order_of_double) << (64 - fraction_bits) == 0);
}

/* The edges are orders of doubles. */
INLINE void plan_estimate(global Binning *binning, const BinRequest *bins, long lower, long upper, Leading width,
                          local Real *lead, local Real *spare)
{
    const NumberFormat format = bins->format;
    binning->top_scale = max(max(abs(binning->lowest), abs(binning->highest)) >> 52, 1UL) - 1;
    const int offset_exponent = format == DOUBLE_FORMAT
                                    ? (int)binning->top_scale + unit_exponent_of(format) - GUARD_BITS
                                    : format == FLOAT_FORMAT;
    const float scale = ratio_of(power_of_two(offset_exponent), width);

    // Rounding moves an edge by a few of the last places of the larger end, or by half a subnormal for each bin.
    const int last_place_of_ends = (int)(max(abs(lower), abs(upper)) >> 52) - 1075;
    const float edge_error = ratio_of(power_of_two(max(last_place_of_ends + 3, -1058)), width);

    set_to_order(lead, binning->lowest, format);
    add_order(lead, -lower, DOUBLE_FORMAT, spare);
    // Integers would all lie on whole edges, and need the thresholds. Half a unit higher, they are in the same bins.
    const bool has_whole_edges = format == INTEGER_FORMAT && is_whole(lower) && is_whole(binning->step);
    add_order(lead, has_whole_edges ? ORDER_OF_HALF : 0, DOUBLE_FORMAT, spare);

    // The estimate takes up to seven roundings, one of them a division's, which stay below 2^-20 of the last position.
    const bool is_useful = width.x != 0 && binning->lowest <= binning->highest && edge_error < 0.25f / bins->bins &&
                           scale > 0x1p-100f && scale < 0x1p70f;
    const float positions = bins->bins << POSITION_BITS;
    binning->scale = is_useful ? scale * positions : 0;
    binning->start = is_useful ? ratio_of(leading_of(lead), width) * positions : 0;
    binning->margin = is_useful ? (int)((edge_error + 0x1p-20f) * positions) + 2 : WIDEST_MARGIN;
}

/* An element plus a double, as the order of the nearest double. */
INLINE long widened(long order, NumberFormat format, long amount, local Real *x, local Real *spare)
{
    set_to_order(x, order, format);
    add_order(x, amount, DOUBLE_FORMAT, spare);
    return order_of_real(x, DOUBLE_FORMAT, NEAREST);
}

INLINE void plan_binning(global Binning *binning, const BinRequest *bins, long lower, long upper, local Real *edge,
                         local Real *width)
{
    set_to_order(edge, lower, DOUBLE_FORMAT);
    set_to_order(width, upper, DOUBLE_FORMAT);
    const long lowest = max(order_of_real(edge, bins->format, UP), bins->type_lowest);
    const long highest = min(order_of_real(width, bins->format, DOWN), bins->type_highest);
    binning->lowest = lowest <= highest ? lowest : 1;
    binning->highest = lowest <= highest ? highest : 0;
    binning->first_edge = lower;

    add_real(width, edge, -1);
    round_to_double(width);
    const Leading leading = leading_of(width);
    divide_real(width, bins->bins);
    binning->step = order_of_real(width, DOUBLE_FORMAT, NEAREST);
    plan_estimate(binning, bins, lower, upper, leading, edge, width);
}

/* One work-group takes one binning. Unless a range is given, it is that of the set's finite values.
 *
 * ranges  receives each binning's first and last edge, as orders of doubles, from word ranges_at on
 */
kernel void histogram_range(const BinRequest bins, global const long *records, const ExtremaRecords extrema,
                            ulong first_set, global long *binnings, global long *ranges, ulong ranges_at)
{
    local Real reals[2];
    local long minima[MAX_REAL_GROUP_SIZE];
    local long maxima[MAX_REAL_GROUP_SIZE];

    const ulong set = first_set + get_group_id(0);
    long least = LONG_MAX;
    long greatest = LONG_MIN;
    const uint lanes = extrema.images_per_set * extrema.channels;
    FOR_SHARE_OF_GROUP(lane, lanes)
    {
        const ulong image = set * extrema.images_per_set + lane / extrema.channels;
        const uint channel_at = lane % extrema.channels * (sizeof(RecordedExtrema) / sizeof(long));
        global const RecordedExtrema *found =
            (global const RecordedExtrema *)(records + extrema.at + image * extrema.record_words + channel_at);
        least = found->minimum_place != 0 ? min(least, found->minimum) : least;
        greatest = found->maximum_place != 0 ? max(greatest, found->maximum) : greatest;
    }
    minima[get_local_id(0)] = least;
    maxima[get_local_id(0)] = greatest;
    barrier(CLK_LOCAL_MEM_FENCE);

    // Every work-item finds the same; only the first writes it.
    for (uint i = 0; i < get_local_size(0); ++i)
    {
        least = min(least, minima[i]);
        greatest = max(greatest, maxima[i]);
    }
    if (get_local_id(0) != 0)
    {
        return;
    }

    const long widening = least == greatest ? ORDER_OF_HALF : 0;
    const long lower = least <= greatest ? widened(least, bins.format, -widening, reals, reals + 1) : bins.lower;
    const long upper = least <= greatest ? widened(greatest, bins.format, widening, reals, reals + 1) : bins.upper;
    plan_binning((global Binning *)(binnings + get_group_id(0) * (BINNING_WORDS + bins.bins)), &bins, lower, upper,
                 reals, reals + 1);
    ranges[ranges_at + 2 * set] = lower;
    ranges[ranges_at + 2 * set + 1] = upper;
}

/* One work-item takes one bin of one binning. */
kernel void histogram_thresholds(const BinRequest bins, uint count, global long *binnings)
{
    local Real reals[MAX_REAL_GROUP_SIZE][2];

    const uint item = get_global_id(0);
    if (item < count * bins.bins)
    {
        global long *words = binnings + item / bins.bins * (BINNING_WORDS + bins.bins);
        global const Binning *binning = (global const Binning *)words;
        const uint bin = item % bins.bins;
        local Real *const edge = &reals[get_local_id(0)][0];
        local Real *const spare = &reals[get_local_id(0)][1];
        set_to_order(edge, binning->step, DOUBLE_FORMAT);
        scale_real(edge, bin, 0, spare);
        round_to_double(edge);
        add_order(edge, binning->first_edge, DOUBLE_FORMAT, spare);
        round_to_double(edge);
        words[BINNING_WORDS + bin] = order_of_real(edge, bins.format, UP);
    }
}
