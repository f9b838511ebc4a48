#include "src/core/pieces/ClipForecast.h"

#include "src/core/order/Clipping.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Errors add up, and each iteration takes its share of the edges.
constexpr uint64_t most_iterations = 8;
// Beyond the single orders, these edges cover a cell of the first pass to each side, for the next forecast.
constexpr int64_t coarse_step = 128;
constexpr int64_t coarse_reach = 65536;

/** Orders that one window has and another lacks: with a sign of 1 the first, with -1 the second. */
struct Difference
{
    OrderRange orders;
    int sign;
};

/** Neither may be empty. */
std::array<Difference, 2> differences(const OrderRange &a, const OrderRange &b)
{
    return {Difference{{std::min(a.lower, b.lower), std::max(a.lower, b.lower) - 1}, a.lower < b.lower ? 1 : -1},
            Difference{{std::min(a.upper, b.upper) + 1, std::max(a.upper, b.upper)}, a.upper > b.upper ? 1 : -1}};
}

/** Of a type of up to 32 bits, in the words of a device's sums, so that equal sums are stored as equal bytes. */
ExactNumber exact_value(DataType type, int64_t order)
{
    constexpr int word_bits = 32;
    const double value = value_of_order(type, order);
    const int unit = unit_exponent_of(type);
    const int spare_bits = value != 0 ? std::ilogb(value) - unit - (std::numeric_limits<float>::digits - 1) : 0;
    const int exponent = unit + std::max(spare_bits, 0) / word_bits * word_bits;
    const auto word = static_cast<int64_t>(std::ldexp(value, -exponent));
    return ExactNumber::from_words(&word, 1, exponent);
}

/** The values of one channel, as far as they are known. */
class Model
{
public:
    Model(DataType type, const OrderCounts &counts, const MeasuredWindow &measured)
        : _type(type), _finite(orders_within(type, finite_values)), _counts(counts), _measured(measured)
    {
    }

    int64_t order_near(double value) const
    {
        return std::clamp(order_from(_type, value), _finite.lower, _finite.upper);
    }

    double count_in(const OrderRange &window) const
    {
        return _counts.likely_below(window.upper + 1) - _counts.likely_below(window.lower);
    }

    int64_t middle_of(const OrderRange &window) const
    {
        const int64_t order = _counts.likely_order_at(_counts.likely_below(window.lower) + count_in(window) / 2);
        return std::clamp(order, window.lower, window.upper);
    }

    double mad_of(const OrderRange &window, double median) const
    {
        const double half = count_in(window) / 2;
        const auto holds_half = [&](double distance)
        {
            return count_in({std::max(order_near(median - distance), window.lower),
                             std::min(order_near(median + distance), window.upper)}) >= half;
        };
        // The orders of a double are evenly spaced in its exponent.
        int64_t least = 0;
        for (int64_t most = order_from(DataType::F64, 0x1p130); least < most;)
        {
            const int64_t middle = least + (most - least) / 2;
            const bool holds = holds_half(value_of_order(DataType::F64, middle));
            most = holds ? middle : most;
            least = holds ? least : middle + 1;
        }
        return value_of_order(DataType::F64, least);
    }

    /** The mean and the deviation. Only what the window and the measured one do not share is estimated. */
    std::pair<double, double> moments_of(const OrderRange &window) const
    {
        const double pivot = value_of_order(_type, middle_of(window));
        const ExactTotals &sums = _measured.sums;
        const ExactNumber shift = ExactNumber::from_double(-pivot);
        const ExactNumber offsets = sums.sum + shift * ExactNumber(sums.count);
        const Sums known{static_cast<double>(sums.count), offsets.to_double(),
                         (sums.squares + shift * (sums.sum + offsets)).to_double()};
        Sums all = known;
        for (const Difference &difference : differences(window, _measured.window))
        {
            add(all, difference, pivot);
        }
        // The errors of far outliers would drown the rest.
        if (!(all.squares > known.squares / 16))
        {
            all = {};
            add(all, {window, 1}, pivot);
        }
        const double mean = all.offsets / all.count;
        return {pivot + mean, std::sqrt(std::max(all.squares / all.count - mean * mean, 0.0))};
    }

private:
    struct Sums
    {
        double count;
        double offsets;
        double squares;
    };

    void add(Sums &sums, const Difference &difference, double pivot) const
    {
        _counts.all_cells_in(difference.orders,
                             [&](const OrderRange &cell, uint64_t /*count*/)
                             {
                                 const OrderRange part{std::max(cell.lower, difference.orders.lower),
                                                       std::min(cell.upper, difference.orders.upper)};
                                 const double count = difference.sign * count_in(part);
                                 const double low = value_of_order(_type, part.lower) - pivot;
                                 const double high = value_of_order(_type, part.upper) - pivot;
                                 sums.count += count;
                                 sums.offsets += count * (low + high) / 2;
                                 sums.squares += count * (low * low + low * high + high * high) / 3;
                                 return true;
                             });
    }

    DataType _type;
    OrderRange _finite;
    const OrderCounts &_counts;
    const MeasuredWindow &_measured;
};
} // namespace

std::optional<ExactTotals> sums_from(const MeasuredWindow &measured, const OrderCounts *counts, DataType type,
                                     const OrderRange &window)
{
    ExactTotals sums = measured.sums;
    if (window.lower > window.upper)
    {
        sums.count = 0;
        sums.sum = sums.abs_sum = sums.squares = {};
        return sums;
    }
    if (window.lower == measured.window.lower && window.upper == measured.window.upper)
    {
        return sums;
    }
    if (counts == nullptr || measured.sums.count == 0 || order_bits(type) > 32)
    {
        return std::nullopt;
    }
    for (const auto &[orders, sign] : differences(window, measured.window))
    {
        if (!counts->all_cells_in(orders, [](const OrderRange &cell, uint64_t) { return cell.lower == cell.upper; }))
        {
            return std::nullopt;
        }
        counts->all_cells_in(orders,
                             [&, adds = sign > 0](const OrderRange &cell, uint64_t count)
                             {
                                 const ExactNumber value = exact_value(type, cell.lower);
                                 const ExactNumber all = (adds ? value : -value) * ExactNumber(count);
                                 sums.count = adds ? sums.count + count : sums.count - count;
                                 sums.sum = sums.sum + all;
                                 sums.squares = sums.squares + all * value;
                                 return true;
                             });
    }
    if (all_orders(type).lower == 0)
    {
        sums.abs_sum = sums.sum;
    }
    return sums;
}

ClipForecast::ClipForecast(const SigmaClipInfo &info, DataType type, const OrderCounts &counts,
                           const MeasuredWindow &measured, OrderRange window, uint64_t iterations)
{
    const Model model(type, counts, measured);
    const bool by_mad = info.spread == ClipSpread::MAD;
    OrderRange limits = window;
    for (uint64_t left = std::min(iterations, most_iterations);
         left != 0 && window.lower <= window.upper && model.count_in(window) >= 1; --left)
    {
        const int64_t middle = model.middle_of(window);
        const double median = value_of_order(type, middle);
        auto [center, spread] = model.moments_of(window);
        if (by_mad || info.center == ClipCenter::Median)
        {
            places.push_back(middle);
            center = info.center == ClipCenter::Median ? median : center;
        }
        if (by_mad)
        {
            const double mad = model.mad_of(window, median);
            places.insert(places.end(), {model.order_near(median - mad), model.order_near(median + mad)});
            spread = deviations_per_mad * mad;
        }
        const auto bound = [&, from = center, unit = spread](double sigma)
        {
            return model.order_near(std::isinf(sigma) ? sigma : from + sigma * unit);
        };
        if (!std::isfinite(center + spread))
        {
            break;
        }
        limits = {bound(-info.sigma_lower), bound(info.sigma_upper)};
        places.insert(places.end(), {limits.lower, limits.upper});
        window = {std::max(window.lower, limits.lower), std::min(window.upper, limits.upper)};
        windows.push_back(window);
    }
    if (info.final_mask == FinalMask::LastBounds)
    {
        windows.push_back(window = limits);
    }
    if (info.with_median && window.lower <= window.upper)
    {
        places.push_back(model.middle_of(window));
    }
}

void ClipForecast::add_edges(std::vector<int64_t> &edges, size_t many, DataType type, const OrderCounts &counts) const
{
    const OrderRange all = all_orders(type);
    const auto add = [&](int64_t place, int64_t reach, int64_t step)
    {
        const OrderRange near{std::max(place - reach, all.lower), std::min(place + reach, all.upper)};
        // Each pass is joined with the first alone, so cells that later ones have found empty need their ends again.
        edges.insert(edges.end(), {near.lower, near.upper + 1});
        counts.all_cells_in(near,
                            [&](const OrderRange &cell, uint64_t /*count*/)
                            {
                                const int64_t first = std::max(cell.lower, near.lower);
                                const int64_t end = std::min(cell.upper, near.upper) + 1;
                                for (int64_t edge = first; edge < end; edge += step)
                                {
                                    edges.push_back(edge);
                                }
                                edges.push_back(end);
                                return true;
                            });
    };
    for (const int64_t place : places)
    {
        add(place, static_cast<int64_t>(many / places.size() / 2), 1);
        add(place, coarse_reach, coarse_step);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
