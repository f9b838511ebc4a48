#include "tests/validation/reference/Order.h"

#include "tests/validation/Elements.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <climits>
#include <cmath>
#include <iterator>
#include <stdexcept>

namespace arm_compute::test::reference
{
namespace
{
using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

/** Whole numbers of a unit so small that all of some values can be halved twice. */
class Units
{
public:
    explicit Units(const std::vector<double> &values)
    {
        for (const double value : values)
        {
            _exponent = value != 0 && std::isfinite(value) ? std::min(_exponent, std::ilogb(value) - 54) : _exponent;
        }
    }

    std::vector<Integer> of(const std::vector<double> &values) const
    {
        std::vector<Integer> numbers;
        for (const double value : values)
        {
            // An infinity only has to be further away than anything finite.
            int exponent = 2000;
            const double fraction = std::isinf(value) ? 1 : std::frexp(std::fabs(value), &exponent);
            const Integer units =
                Integer(static_cast<int64_t>(std::ldexp(fraction, 53))) << (exponent - _exponent) >> 53;
            numbers.push_back(value < 0 ? -units : units);
        }
        return numbers;
    }

    Bracket bracket(const Integer &units) const
    {
        const Integer magnitude = abs(units);
        const int dropped = std::max({units == 0 ? 0 : static_cast<int>(msb(magnitude)) - 52, -1074 - _exponent, 0});
        const auto kept = static_cast<int64_t>(magnitude >> dropped);
        const double inner = std::ldexp(static_cast<double>(kept), dropped + _exponent);
        const double outer = Integer(kept) << dropped == magnitude ? inner : std::nextafter(inner, inf);
        return units < 0 ? Bracket{-outer, -inner} : Bracket{inner, outer};
    }

private:
    int _exponent{-64};
};

Integer exact_median(std::vector<Integer> values)
{
    std::sort(values.begin(), values.end());
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Integer exact_mad(std::vector<Integer> values)
{
    const Integer centre = exact_median(values);
    for (Integer &value : values)
    {
        value = abs(value - centre);
    }
    return exact_median(values);
}

/** The centre and the spread of one iteration, both multiplied by a scale that makes them whole. */
class Judge
{
public:
    Judge(const std::vector<Integer> &values, const SigmaClipInfo &info)
        : _info(info), _scale(Integer(values.size()) << 52)
    {
        Integer sum = 0;
        Integer squares = 0;
        for (const Integer &value : values)
        {
            sum += value;
            squares += value * value;
        }
        const Integer count = values.size();
        _centre = (info.center == ClipCenter::Mean ? sum : exact_median(values) * count) * (Integer(1) << 52);
        const Integer scaled_mad = info.spread == ClipSpread::MAD
                                       ? exact_mad(values) * count * static_cast<int64_t>(1.482602218505602 * 0x1p52)
                                       : 0;
        _spread_squared =
            info.spread == ClipSpread::MAD ? scaled_mad * scaled_mad : (count * squares - sum * sum) << 104;
    }

    /** Whether @p value lies further than sigma plus @p slack hundred-thousandths of the spread from the centre. */
    bool rejects(const Integer &value, int slack) const
    {
        const Integer distance = (value * _scale - _centre) * parts;
        const double sigma = distance < 0 ? _info.sigma_lower : _info.sigma_upper;
        const Integer reach = std::isinf(sigma) ? 0 : in_parts(sigma) + slack;
        return !std::isinf(sigma) && distance * distance > reach * reach * _spread_squared;
    }

    /** The bound @p sigma spreads above the centre, give or take 2^-50 of that distance. */
    Bracket bound(double sigma, const Units &units) const
    {
        if (std::isinf(sigma))
        {
            return {sigma, sigma};
        }
        const Integer reach = sqrt(_spread_squared) * in_parts(sigma) / parts;
        const Integer error = (abs(reach) >> 50) + _scale;
        return {units.bracket((_centre + reach - error) / _scale).below,
                units.bracket((_centre + reach + error) / _scale).above};
    }

private:
    static constexpr int parts = 100000;

    static Integer in_parts(double sigma)
    {
        if (std::fmod(sigma, 1.0 / 32) != 0)
        {
            throw std::invalid_argument("the reference takes sigmas in steps of 1/32");
        }
        return static_cast<int64_t>(sigma * parts);
    }

    SigmaClipInfo _info;
    Integer _scale;
    Integer _centre;
    Integer _spread_squared;
};

bool has_no_order(const std::vector<double> &values)
{
    return values.empty() || std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); });
}

bool is_selected(double value, const Selection &selection)
{
    const auto &ignored = selection.ignored_value;
    const auto &range = selection.valid_range;
    return (selection.nan_policy == NanPolicy::Propagate || std::isfinite(value)) &&
           !(ignored && (value == *ignored || (std::isnan(value) && std::isnan(*ignored)))) &&
           (!range || (value >= range->lower && value <= range->upper));
}
} // namespace

std::vector<size_t> selected_indices(const Operands &operands, const ReductionScope &scope, std::optional<size_t> image,
                                     size_t channel)
{
    const HostTensor &input = *operands.input;
    const HostTensor *mask = operands.mask;
    const ImageRegion region = scope.region.value_or(ImageRegion{0, 0, input.width(), input.height()});
    const Selection selection = as_stored(scope.selection, input.data_type());
    std::vector<size_t> indices;
    for (size_t z = image.value_or(0); z < (image ? *image + 1 : input.num_images()); ++z)
    {
        for (size_t y = region.y; y < region.y + region.height; ++y)
        {
            for (size_t x = region.x; x < region.x + region.width; ++x)
            {
                const bool is_masked =
                    mask != nullptr && (mask->at(x, y, z % mask->num_images()) != 0) == scope.selection.invert_mask;
                if (const double &value = input.at(x, y, z, channel); !is_masked && is_selected(value, selection))
                {
                    indices.push_back(static_cast<size_t>(&value - &input[0]));
                }
            }
        }
    }
    return indices;
}

std::vector<double> selected_values(const Operands &operands, const ReductionScope &scope, std::optional<size_t> image,
                                    size_t channel)
{
    std::vector<double> values;
    for (const size_t index : selected_indices(operands, scope, image, channel))
    {
        values.push_back((*operands.input)[index]);
    }
    return values;
}

double quantile(std::vector<double> values, double q, QuantileMethod method)
{
    if (has_no_order(values))
    {
        return not_a_number;
    }
    if (!std::is_sorted(values.begin(), values.end()))
    {
        std::sort(values.begin(), values.end());
    }
    const double position = q * static_cast<double>(values.size() - 1);
    const double a = values[static_cast<size_t>(std::floor(position))];
    const double b = values[static_cast<size_t>(std::ceil(position))];
    if (method == QuantileMethod::Nearest)
    {
        return values[static_cast<size_t>(std::rint(position))];
    }
    if (method != QuantileMethod::Linear || a == b)
    {
        return method == QuantileMethod::Lower ? a : b;
    }
    const double t = position - std::floor(position);
    if (std::isinf(b - a))
    {
        return a * (1 - t) + b * t;
    }
    return t >= 0.5 ? b - (b - a) * (1 - t) : a + (b - a) * t;
}

double median(std::vector<double> values)
{
    const double a = quantile(values, 0.5, QuantileMethod::Lower);
    const double b = quantile(std::move(values), 0.5, QuantileMethod::Higher);
    // Halving is exact for large numbers, and adding is for those that halving would round.
    return std::isinf(a + b) ? a / 2 + b / 2 : (a + b) / 2;
}

Bracket mad(const std::vector<double> &values)
{
    if (!std::isfinite(median(values)))
    {
        return {not_a_number, not_a_number};
    }
    const Units units(values);
    return units.bracket(exact_mad(units.of(values)));
}

std::vector<double> bin_edges(const std::vector<double> &values, const HistogramInfo &info)
{
    std::vector<double> finite;
    std::copy_if(values.begin(), values.end(), std::back_inserter(finite), [](double x) { return std::isfinite(x); });
    ValueRange range = info.range.value_or(ValueRange{0, 1});
    if (!info.range && !finite.empty())
    {
        const auto [least, greatest] = std::minmax_element(finite.begin(), finite.end());
        range = *least == *greatest ? ValueRange{*least - 0.5, *least + 0.5} : ValueRange{*least, *greatest};
    }
    // Where NumPy overflows, the edges are those of the range's quarter.
    const int shift = std::isinf(range.upper - range.lower) ? 2 : 0;
    const double start = std::ldexp(range.lower, -shift);
    const double step = (std::ldexp(range.upper, -shift) - start) / static_cast<double>(info.bins);
    std::vector<double> edges;
    for (size_t i = 0; i < info.bins; ++i)
    {
        edges.push_back(std::ldexp(start + step * static_cast<double>(i), shift));
    }
    edges.push_back(range.upper);
    return edges;
}

std::vector<uint64_t> bin_counts(const std::vector<double> &values, const std::vector<double> &edges)
{
    std::vector<uint64_t> counts(edges.size() - 1);
    for (const double value : values)
    {
        if (value >= edges.front() && value <= edges.back())
        {
            ++counts.at(static_cast<size_t>(std::upper_bound(edges.begin(), edges.end() - 1, value) - edges.begin()) -
                        1);
        }
    }
    return counts;
}

Clipping sigma_clip(const std::vector<double> &values, const SigmaClipInfo &info)
{
    const Units units(values);
    const std::vector<Integer> all = units.of(values);
    Clipping clipping{std::vector<bool>(all.size(), false), {not_a_number, not_a_number}, {not_a_number, not_a_number}};
    std::vector<Integer> left = all;
    std::optional<Judge> judge;
    for (unsigned iteration = 0; !left.empty() && iteration < info.max_iterations.value_or(UINT_MAX); ++iteration)
    {
        judge.emplace(left, info);
        const size_t before = left.size();
        left.clear();
        for (size_t i = 0; i < all.size(); ++i)
        {
            const bool is_beyond = judge->rejects(all[i], 0);
            clipping.is_certain = clipping.is_certain && (!is_beyond || judge->rejects(all[i], 1));
            clipping.rejected[i] = clipping.rejected[i] || is_beyond;
            if (!clipping.rejected[i])
            {
                left.push_back(all[i]);
            }
        }
        if (left.size() == before)
        {
            break;
        }
    }
    for (size_t i = 0; info.final_mask == FinalMask::LastBounds && i < all.size(); ++i)
    {
        clipping.rejected[i] = judge->rejects(all[i], 0);
    }
    if (judge)
    {
        clipping.lower = judge->bound(-info.sigma_lower, units);
        clipping.upper = judge->bound(info.sigma_upper, units);
    }
    return clipping;
}
} // namespace arm_compute::test::reference
