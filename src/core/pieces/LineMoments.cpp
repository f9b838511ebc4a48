#include "src/core/Bytes.h"
#include "src/core/pieces/LineParts.h"
#include "src/core/TwoSum.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <tuple>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr BytesHeader header{"LineMoments", 0x4C534C43, 1};

/** The sum of two doubles, of which the second is far the smaller. */
struct Mean
{
    double rounded;
    double remainder;
};

WideInteger operator+(const WideInteger &a, const WideInteger &b)
{
    const uint64_t low = a.low() + b.low();
    const uint64_t high = static_cast<uint64_t>(a.high()) + static_cast<uint64_t>(b.high()) + (low < a.low() ? 1 : 0);
    return {static_cast<int64_t>(high), low};
}

Mean mean_of(const LineParts &parts, size_t line)
{
    if (parts.integer_sums.empty())
    {
        return {parts.means[line], parts.remainders.empty() ? 0 : parts.remainders[line]};
    }
    const WideInteger &exact = parts.integer_sums[line];
    const double upper = static_cast<double>(exact.high()) * 0x1p64 + static_cast<double>(exact.low() >> 32U) * 0x1p32;
    const auto lower = static_cast<double>(exact.low() & UINT32_MAX);
    // Of a negative sum the terms of upper cancel, exactly unless it is beyond 2^85.
    const double sum = upper + lower;
    const auto count = static_cast<double>(parts.count_of(line));
    const double mean = sum / count;
    return {mean, (std::fma(-mean, count, sum) + lost_in_sum(upper, lower)) / count};
}

template <typename Function>
auto each_line(size_t lines, const Function &function)
{
    std::vector<decltype(function(size_t{0}))> values(lines);
    for (size_t line = 0; line < lines; ++line)
    {
        values[line] = function(line);
    }
    return values;
}

double sum_of(const LineParts &parts, size_t line)
{
    return parts.integer_sums.empty() ? parts.sums[line] : parts.integer_sums[line].to_double();
}

/** The mean and the deviation of both parts of a line, if @p both has room for them. */
void merge_moments(LineParts &both, const LineParts &a, const LineParts &b, size_t line)
{
    const auto deviation_of = [line](const LineParts &parts)
    {
        return parts.deviations.empty() ? 0 : parts.deviations[line];
    };
    const LineParts &filled = a.count_of(line) != 0 ? a : b;
    Mean mean = mean_of(filled, line);
    double deviation = deviation_of(filled);
    if (a.count_of(line) != 0 && b.count_of(line) != 0)
    {
        const Mean other = mean_of(b, line);
        const auto count = static_cast<double>(both.count_of(line));
        const double share_a = static_cast<double>(a.count_of(line)) / count;
        const double share_b = static_cast<double>(b.count_of(line)) / count;
        const double weight = std::sqrt(share_a * share_b);
        const double gap = (other.rounded - mean.rounded) + (other.remainder - mean.remainder);
        const double between = std::isfinite(gap) ? weight * gap : weight * other.rounded - weight * mean.rounded;
        // hypot() avoids squares that would overflow, but lets infinity hide NaN.
        const double within = std::hypot(std::sqrt(share_a) * deviation, std::sqrt(share_b) * deviation_of(b));
        deviation = std::isnan(deviation + deviation_of(b)) ? not_a_number : std::hypot(within, between);
        if (std::isfinite(gap))
        {
            // From the larger part, so that a step that is rounded is a small one.
            const Mean &start = share_a >= share_b ? mean : other;
            const double step = start.remainder + (share_a >= share_b ? share_b : -share_a) * gap;
            mean = {start.rounded + step, lost_in_sum(start.rounded, step)};
        }
        else
        {
            mean = {share_a * mean.rounded + share_b * other.rounded, 0};
        }
    }
    for (const auto &[list, value] :
         {std::pair{&both.means, mean.rounded}, {&both.remainders, mean.remainder}, {&both.deviations, deviation}})
    {
        if (!list->empty())
        {
            (*list)[line] = value;
        }
    }
}

LineParts::Extremes merged_extremes(const LineParts &a, const LineParts &b, size_t side)
{
    // Lowest wins: something beats nothing, and NaN beats any number.
    const auto standing = [side](const LineParts &parts, size_t line)
    {
        const auto &[values, indices] = parts.extremes[side];
        const bool is_number = !std::isnan(values[line]);
        return std::make_tuple(parts.count_of(line) == 0, is_number,
                               is_number ? (side == 0 ? values[line] : -values[line]) : 0,
                               indices.empty() ? 0 : indices[line]);
    };
    LineParts::Extremes both = a.extremes[side];
    for (size_t line = 0; line < both.values.size(); ++line)
    {
        if (standing(b, line) < standing(a, line))
        {
            both.values[line] = b.extremes[side].values[line];
            if (!both.indices.empty())
            {
                both.indices[line] = b.extremes[side].indices[line];
            }
        }
    }
    return both;
}

const LineParts &require(const LineParts &parts, Statistic needed, const char *name)
{
    ARM_COMPUTE_ERROR_ON_MSG(parts.lines != 0 && !has_any(parts.statistics, needed),
                             std::string("LineMoments: Statistic::") + name + " was not measured; ask for it");
    return parts;
}

std::vector<double> extreme_values(const LineParts &parts, size_t side)
{
    return each_line(parts.lines, [&](size_t line)
                     { return parts.count_of(line) != 0 ? parts.extremes[side].values[line] : not_a_number; });
}

std::vector<int64_t> extreme_indices(const LineParts &parts, size_t side)
{
    ARM_COMPUTE_ERROR_ON_MSG(parts.extremes[side].indices.size() != parts.lines,
                             "LineMoments: the indices were not measured; set LineMomentsInfo::with_indices");
    return parts.extremes[side].indices;
}

/** Whether it has the lists that its statistics need. */
bool is_sound(const LineParts &parts)
{
    const auto fits = [&parts](const auto &list, bool is_needed)
    {
        return list.size() == parts.lines || (list.empty() && !is_needed);
    };
    const auto has = [&parts](Statistic wanted)
    {
        return has_any(parts.statistics, wanted);
    };
    const bool is_float = parts.integer_sums.empty();
    const auto &[minima, maxima] = parts.extremes;
    return (parts.counts.size() == 1 || fits(parts.counts, true)) && fits(parts.integer_sums, false) &&
           fits(parts.sums, is_float && has(Statistic::Sum)) &&
           fits(parts.means, is_float && has(Statistic::Sum | Statistic::Mean | Statistic::StdDev)) &&
           fits(parts.remainders, false) && fits(parts.deviations, has(Statistic::StdDev)) &&
           fits(minima.values, has(Statistic::Min)) && fits(maxima.values, has(Statistic::Max)) &&
           fits(minima.indices, false) && fits(maxima.indices, false);
}

/** Calls @p visit with each list of plain numbers. */
template <typename Parts, typename Visit>
void each_list(Parts &parts, const Visit &visit)
{
    visit(parts.counts);
    for (auto *list : {&parts.sums, &parts.means, &parts.remainders, &parts.deviations})
    {
        visit(*list);
    }
    for (auto &extremes : parts.extremes)
    {
        visit(extremes.values);
        visit(extremes.indices);
    }
}
} // namespace

LineMoments::LineMoments() : LineMoments(LineParts())
{
}

LineMoments::LineMoments(Impl content)
{
    std::vector<uint64_t> &counts = content.counts;
    if (!counts.empty() && std::adjacent_find(counts.begin(), counts.end(), std::not_equal_to<>()) == counts.end())
    {
        counts = std::vector(1, counts[0]);
    }
    _impl = std::make_shared<const Impl>(std::move(content));
}

LineMoments &LineMoments::operator+=(const LineMoments &other)
{
    const LineParts &a = *_impl;
    const LineParts &b = *other._impl;
    if (a.statistics == Statistic{} || b.statistics == Statistic{})
    {
        _impl = b.statistics == Statistic{} ? _impl : other._impl;
        return *this;
    }
    ARM_COMPUTE_ERROR_ON_MSG(a.lines != b.lines, "LineMoments: one piece has " + std::to_string(a.lines) +
                                                     " lines and another " + std::to_string(b.lines) +
                                                     "; pieces may differ only along the reduced axes");
    const auto is_alike = [](const LineParts::Extremes &x, const LineParts::Extremes &y)
    {
        return x.values.size() == y.values.size() && x.indices.size() == y.indices.size();
    };
    ARM_COMPUTE_ERROR_ON_MSG(a.statistics != b.statistics ||
                                 !std::equal(a.extremes.begin(), a.extremes.end(), b.extremes.begin(), is_alike),
                             "LineMoments: the pieces were measured for different statistics, so they cannot be added");

    LineParts both{a.statistics, a.lines};
    both.counts = each_line(std::max(a.counts.size(), b.counts.size()),
                            [&](size_t line) { return a.count_of(line) + b.count_of(line); });
    const bool has_deviations = has_any(a.statistics, Statistic::StdDev);
    if (!a.integer_sums.empty() && !b.integer_sums.empty())
    {
        both.integer_sums =
            each_line(a.lines, [&](size_t line) { return a.integer_sums[line] + b.integer_sums[line]; });
    }
    else if (has_any(a.statistics, Statistic::Sum | Statistic::Mean | Statistic::StdDev))
    {
        both.means.resize(a.lines);
        both.remainders.resize(has_deviations ? a.lines : 0);
        both.sums = each_line(has_any(a.statistics, Statistic::Sum) ? a.lines : 0,
                              [&](size_t line) { return sum_of(a, line) + sum_of(b, line); });
    }
    both.deviations.resize(has_deviations ? a.lines : 0);
    for (size_t line = 0; line < std::max(both.means.size(), both.deviations.size()); ++line)
    {
        merge_moments(both, a, b, line);
    }
    both.extremes = {merged_extremes(a, b, 0), merged_extremes(a, b, 1)};
    return *this = LineMoments(std::move(both));
}

LineMoments LineMoments::placed(const std::vector<PieceSpan> &spans) const
{
    for (const PieceSpan &span : spans)
    {
        ARM_COMPUTE_ERROR_ON_MSG(span.first > span.whole_size || span.size > span.whole_size - span.first,
                                 "LineMoments: a piece of " + std::to_string(span.size) + " from " +
                                     std::to_string(span.first) + " on reaches beyond an axis of " +
                                     std::to_string(span.whole_size));
    }
    const auto move = [&spans](int64_t index)
    {
        auto rest = static_cast<uint64_t>(index);
        uint64_t moved = 0;
        uint64_t stride = 1;
        for (const PieceSpan &span : spans)
        {
            const uint64_t size = std::max<uint64_t>(span.size, 1);
            moved += (span.first + rest % size) * stride;
            rest /= size;
            stride *= span.whole_size;
        }
        ARM_COMPUTE_ERROR_ON_MSG(index >= 0 && rest != 0, "LineMoments: the spans are smaller than the piece");
        return index < 0 ? index : static_cast<int64_t>(moved);
    };
    LineParts parts = *_impl;
    for (LineParts::Extremes &extremes : parts.extremes)
    {
        std::transform(extremes.indices.begin(), extremes.indices.end(), extremes.indices.begin(), move);
    }
    return LineMoments(std::move(parts));
}

size_t LineMoments::num_lines() const
{
    return _impl->lines;
}

std::vector<uint64_t> LineMoments::count() const
{
    return each_line(_impl->lines, [this](size_t line) { return _impl->count_of(line); });
}

std::vector<double> LineMoments::sum() const
{
    const LineParts &parts = require(*_impl, Statistic::Sum, "Sum");
    return each_line(parts.lines,
                     [&parts](size_t line)
                     {
                         // The sum of a part may have overflowed where that of the whole does not.
                         const double sum = sum_of(parts, line);
                         return std::isfinite(sum) ? sum
                                                   : parts.means[line] * static_cast<double>(parts.count_of(line));
                     });
}

std::vector<WideInteger> LineMoments::integer_sum() const
{
    ARM_COMPUTE_ERROR_ON_MSG(require(*_impl, Statistic::Sum, "Sum").integer_sums.size() != _impl->lines,
                             "LineMoments: only integer tensors have integer sums, and these values are floats");
    return _impl->integer_sums;
}

std::vector<double> LineMoments::mean() const
{
    const LineParts &parts = require(*_impl, Statistic::Sum | Statistic::Mean | Statistic::StdDev, "Mean");
    return each_line(parts.lines,
                     [&parts](size_t line)
                     {
                         const auto [rounded, remainder] = mean_of(parts, line);
                         return std::isfinite(rounded) ? rounded + remainder : rounded;
                     });
}

std::vector<double> LineMoments::stddev(unsigned int ddof) const
{
    const LineParts &parts = require(*_impl, Statistic::StdDev, "StdDev");
    return each_line(parts.lines,
                     [&parts, ddof](size_t line)
                     {
                         const auto count = static_cast<double>(parts.count_of(line));
                         return count > ddof ? parts.deviations[line] * std::sqrt(count / (count - ddof))
                                             : not_a_number;
                     });
}

std::vector<double> LineMoments::min() const
{
    return extreme_values(require(*_impl, Statistic::Min, "Min"), 0);
}

std::vector<double> LineMoments::max() const
{
    return extreme_values(require(*_impl, Statistic::Max, "Max"), 1);
}

std::vector<int64_t> LineMoments::min_index() const
{
    return extreme_indices(require(*_impl, Statistic::Min, "Min"), 0);
}

std::vector<int64_t> LineMoments::max_index() const
{
    return extreme_indices(require(*_impl, Statistic::Max, "Max"), 1);
}

std::vector<uint8_t> LineMoments::to_bytes() const
{
    BytesWriter writer(header);
    writer.put(static_cast<uint32_t>(_impl->statistics));
    writer.put<uint64_t>(_impl->lines);
    each_list(*_impl, [&writer](const auto &list) { writer.put_all(list); });
    writer.put<uint64_t>(_impl->integer_sums.size());
    for (const WideInteger &sum : _impl->integer_sums)
    {
        writer.put(sum.high());
        writer.put(sum.low());
    }
    return std::move(writer.bytes);
}

LineMoments LineMoments::from_bytes(const std::vector<uint8_t> &bytes)
{
    BytesReader reader(header, bytes);
    LineParts parts{static_cast<Statistic>(reader.take<uint32_t>()), static_cast<size_t>(reader.take<uint64_t>())};
    each_list(parts, [&reader](auto &list)
              { list = reader.take_all<typename std::remove_reference_t<decltype(list)>::value_type>(); });
    parts.integer_sums.resize(reader.take_size(sizeof(WideInteger)));
    for (WideInteger &sum : parts.integer_sums)
    {
        sum = WideInteger{reader.take<int64_t>(), reader.take<uint64_t>()};
    }
    reader.require(reader.left() == 0 && is_sound(parts), "hold no moments that a piece gives");
    return LineMoments(std::move(parts));
}
} // namespace clstat_v1
} // namespace arm_compute
