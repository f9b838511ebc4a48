#include "tests/validation/reference/Statistics.h"

#include "arm_compute/core/Utils.h"
#include "tests/validation/Elements.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace arm_compute::test::reference
{
namespace
{
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

constexpr int double_digits = 53;
constexpr int double_unit_exponent = -1074;

/** `value * 2^exponent`, rounded towards zero. */
Integer scaled(const Integer &value, int exponent)
{
    const Integer magnitude = exponent >= 0 ? abs(value) << exponent : abs(value) >> -exponent;
    return value < 0 ? -magnitude : magnitude;
}

/** A finite @p value as a number of units of 2^unit_exponent, of which it must be a multiple. */
Integer in_units(double value, int unit_exponent)
{
    int exponent = 0;
    const double fraction = std::frexp(value, &exponent);
    return scaled(static_cast<int64_t>(std::ldexp(fraction, double_digits)), exponent - double_digits - unit_exponent);
}

/** How many low bits a double must drop from a positive number of units of 2^unit_exponent. */
int excess_bits(const Integer &units, int unit_exponent)
{
    return std::max(static_cast<int>(msb(units)) + 1 - double_digits, double_unit_exponent - unit_exponent);
}

/** Bits to add to a quotient by @p denominator, so that it has more than two doubles hold. */
int guard_bits(const Integer &denominator)
{
    return static_cast<int>(msb(denominator)) + 4 * double_digits;
}

/** The double nearest to `numerator / denominator * 2^exponent`; of two, the even one. */
double nearest(const Integer &numerator, const Integer &denominator, int exponent)
{
    if (numerator == 0)
    {
        return 0;
    }
    const int guard = guard_bits(denominator);
    const Integer dividend = scaled(abs(numerator), guard);
    const int excess = excess_bits(dividend / denominator, exponent - guard);
    const Integer divisor = scaled(denominator, excess);
    auto significand = static_cast<uint64_t>(dividend / divisor);
    const Integer twice_remainder = dividend % divisor * 2;
    if (twice_remainder > divisor || (twice_remainder == divisor && significand % 2 == 1))
    {
        ++significand;
    }
    const double magnitude = std::ldexp(static_cast<double>(significand), exponent - guard + excess);
    return numerator < 0 ? -magnitude : magnitude;
}

/** The doubles around `sqrt(numerator / denominator) * 2^exponent`. */
Bracket root(const Integer &numerator, const Integer &denominator, int exponent)
{
    if (numerator == 0)
    {
        return {0, 0};
    }
    const int guard = guard_bits(denominator);
    const Integer dividend = scaled(numerator, 2 * guard);
    const Integer square = dividend / denominator;
    const int excess = excess_bits(scaled(1, static_cast<int>(msb(square)) / 2), exponent - guard);
    const auto significand = static_cast<uint64_t>(sqrt(scaled(square, -2 * excess)));
    const bool is_exact = scaled(Integer(significand) * significand * denominator, 2 * excess) == dividend;
    return {std::ldexp(static_cast<double>(significand), exponent - guard + excess),
            std::ldexp(static_cast<double>(significand + (is_exact ? 0 : 1)), exponent - guard + excess)};
}

/** A pixel's value, or the difference of two. */
struct Value
{
    double rounded;
    bool is_finite; /**< A finite difference may still round to infinity. */
    Integer exact;  /**< In units of the type; 0 unless finite. */
};

Value value_of(double a, int unit_exponent)
{
    return {a, std::isfinite(a), std::isfinite(a) ? in_units(a, unit_exponent) : 0};
}

Value distance_between(double a, double b, int unit_exponent)
{
    const bool is_finite = std::isfinite(a) && std::isfinite(b);
    return {std::fabs(a - b), is_finite, is_finite ? abs(in_units(a, unit_exponent) - in_units(b, unit_exponent)) : 0};
}

bool is_within(const Value &value, const ValueRange &range, int unit_exponent)
{
    if (!value.is_finite)
    {
        return value.rounded >= range.lower && value.rounded <= range.upper;
    }
    const Integer exact = scaled(value.exact, unit_exponent - double_unit_exponent);
    const bool above = std::isinf(range.lower) ? range.lower < 0 : exact >= in_units(range.lower, double_unit_exponent);
    const bool below = std::isinf(range.upper) ? range.upper > 0 : exact <= in_units(range.upper, double_unit_exponent);
    return above && below;
}

bool is_left_out(double value, const Selection &selection)
{
    if (selection.nan_policy == NanPolicy::Omit && !std::isfinite(value))
    {
        return true;
    }
    const std::optional<double> &ignored = selection.ignored_value;
    return ignored && (std::isnan(*ignored) ? std::isnan(value) : value == *ignored);
}

struct Extremum
{
    double value{not_a_number};
    PixelLocation location{};
};

/** NaN beats any number, a lower `direction * value` a higher one, and an earlier place a later one. */
Extremum better(const Extremum &a, const Extremum &b, double direction)
{
    const auto rank = [direction](const Extremum &e)
    {
        const bool is_number = !std::isnan(e.value);
        return std::make_tuple(e.location.x < 0, is_number, is_number ? direction * e.value : 0.0, e.location.image,
                               e.location.y, e.location.x);
    };
    return rank(b) < rank(a) ? b : a;
}

/** Finite values are summed exactly. The others are summed as doubles, whose rules for them are NumPy's. */
struct Totals
{
    uint64_t count{0};
    uint64_t nonzero{0};
    Integer sum{};
    Integer abs_sum{};
    Integer sqr_sum{};
    double non_finite_sum{0};
    double non_finite_abs_sum{0};
    Extremum min{};
    Extremum max{};
};

Totals totals_of(const Value &value, const PixelLocation &location)
{
    const double non_finite = value.is_finite ? 0 : value.rounded;
    const Extremum extremum{value.rounded, location};
    return {1,          value.rounded != 0 ? 1U : 0U, value.exact, abs(value.exact), value.exact * value.exact,
            non_finite, std::fabs(non_finite),        extremum,    extremum};
}

void add(Totals &totals, const Totals &more)
{
    totals.count += more.count;
    totals.nonzero += more.nonzero;
    totals.sum += more.sum;
    totals.abs_sum += more.abs_sum;
    totals.sqr_sum += more.sqr_sum;
    totals.non_finite_sum += more.non_finite_sum;
    totals.non_finite_abs_sum += more.non_finite_abs_sum;
    totals.min = better(totals.min, more.min, 1);
    totals.max = better(totals.max, more.max, -1);
}

Totals channel_totals(const Operands &operands, const ReductionScope &scope, bool of_second, size_t image,
                      size_t channel)
{
    const HostTensor &input = *operands.input;
    const HostTensor *mask = operands.mask;
    const Selection selection = as_stored(scope.selection, input.data_type(), operands.second != nullptr);
    const int unit = limits_of(input.data_type()).unit_exponent();
    const ImageRegion region = scope.region.value_or(ImageRegion{0, 0, input.width(), input.height()});

    Totals totals;
    for (size_t y = region.y; y < region.y + region.height; ++y)
    {
        for (size_t x = region.x; x < region.x + region.width; ++x)
        {
            const bool masked_out =
                mask != nullptr && (mask->at(x, y, image % mask->num_images()) != 0) == selection.invert_mask;
            const double a = input.at(x, y, image, channel);
            const double b = operands.second != nullptr ? operands.second->at(x, y, image, channel) : a;
            if (masked_out || is_left_out(a, selection) || is_left_out(b, selection))
            {
                continue;
            }
            const Value value = operands.second != nullptr ? distance_between(a, b, unit) : value_of(a, unit);
            if (!selection.valid_range || is_within(value, *selection.valid_range, unit))
            {
                const PixelLocation location{static_cast<int64_t>(x), static_cast<int64_t>(y),
                                             static_cast<int64_t>(image)};
                add(totals, totals_of(of_second ? value_of(std::fabs(b), unit) : value, location));
            }
        }
    }
    return totals;
}

SetStatistics summarise(const Totals &totals, const Operands &operands, unsigned int ddof)
{
    const DataType type = operands.input->data_type();
    const int unit = limits_of(type).unit_exponent();
    const Integer sum = totals.sum * operands.repeats;
    const Integer abs_sum = totals.abs_sum * operands.repeats;
    const Integer sqr_sum = totals.sqr_sum * operands.repeats;

    SetStatistics result;
    result.count = totals.count * operands.repeats;
    result.nonzero = totals.nonzero * operands.repeats;
    result.min = totals.min.value;
    result.max = totals.max.value;
    result.min_location = totals.min.location;
    result.max_location = totals.max.location;
    result.variance = not_a_number;
    result.stddev = {not_a_number, not_a_number};
    if (totals.non_finite_abs_sum != 0)
    {
        result.sum = result.mean = totals.non_finite_sum;
        result.abs_sum = result.sqr_sum = totals.non_finite_abs_sum;
        result.l2_norm = {totals.non_finite_abs_sum, totals.non_finite_abs_sum};
        return result;
    }

    const Integer count = result.count;
    result.sum = nearest(sum, 1, unit);
    result.abs_sum = nearest(abs_sum, 1, unit);
    result.sqr_sum = nearest(sqr_sum, 1, 2 * unit);
    result.l2_norm = root(sqr_sum, 1, unit);
    result.mean = count > 0 ? nearest(sum, count, unit) : not_a_number;
    if (count > ddof)
    {
        const Integer numerator = count * sqr_sum - sum * sum;
        const Integer denominator = count * (count - ddof);
        result.variance = nearest(numerator, denominator, 2 * unit);
        result.stddev = root(numerator, denominator, unit);
    }
    if (!is_data_type_float(type))
    {
        result.integer = IntegerSums{sum.str(), abs_sum.str(), sqr_sum.str()};
    }
    return result;
}

ImageStatistics summarise(const std::vector<Totals> &channels, const Operands &operands, unsigned int ddof)
{
    ImageStatistics result;
    Totals pooled;
    for (const Totals &channel : channels)
    {
        result.channels.push_back(summarise(channel, operands, ddof));
        add(pooled, channel);
    }
    result.pooled = summarise(pooled, operands, ddof);
    return result;
}

BatchStatistics batch_statistics(const Operands &operands, const StatisticsInfo &info, bool of_second)
{
    BatchStatistics result;
    std::vector<Totals> all_images(operands.input->num_channels());
    for (size_t image = 0; image < operands.input->num_images(); ++image)
    {
        std::vector<Totals> channels;
        for (size_t channel = 0; channel < all_images.size(); ++channel)
        {
            channels.push_back(channel_totals(operands, info, of_second, image, channel));
            add(all_images[channel], channels.back());
        }
        result.images.push_back(summarise(channels, operands, info.ddof));
    }
    result.total = summarise(all_images, operands, info.ddof);
    return result;
}
} // namespace

BatchStatistics statistics(const Operands &operands, const StatisticsInfo &info)
{
    return batch_statistics(operands, info, false);
}

BatchStatistics statistics_of_second(const Operands &operands, const StatisticsInfo &info)
{
    return batch_statistics(operands, info, true);
}

std::string wide_to_string(int64_t high, uint64_t low)
{
    return (scaled(high, 64) + low).str();
}

double wide_to_double(int64_t high, uint64_t low)
{
    return nearest(scaled(high, 64) + low, 1, 0);
}
} // namespace arm_compute::test::reference
