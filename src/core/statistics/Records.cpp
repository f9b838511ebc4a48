#include "src/core/statistics/Records.h"

#include "src/core/statistics/ElementOrder.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** The totals of no value at all. They offer what was asked for, whatever else this type's record happens to hold. */
ExactTotals empty_totals(const StatisticsProblem &problem)
{
    const Statistic wanted = problem.info.statistics;
    ExactTotals totals;
    totals.available = wanted | (has_any(wanted, from_sum) ? Statistic::Sum : Statistic::Count) |
                       (has_any(wanted, from_squares) ? Statistic::SqrSum : Statistic::Count);
    totals.is_integer = !problem.is_float();
    totals.ddof = problem.info.ddof;
    return totals;
}

ExactTotals::Extreme read_extreme(const StatisticsProblem &problem, const int64_t *words, size_t image)
{
    if (words[1] == 0)
    {
        return {};
    }
    const int64_t pixel = words[1] - 1;
    const auto width = static_cast<int64_t>(problem.region.width);
    const PixelLocation location{static_cast<int64_t>(problem.region.x) + pixel % width,
                                 static_cast<int64_t>(problem.region.y) + pixel / width, static_cast<int64_t>(image)};
    const DataType type = problem.has_second ? difference_type(problem.data_type) : problem.data_type;
    return {value_of_order(type, words[0]), location, true};
}

ExactTotals read_lane(const RecordFormat &format, const int64_t *records, size_t image, size_t lane)
{
    const RecordLayout &layout = format.layout;
    const int64_t *record = records + image * layout.record_words();
    const int64_t *words = record + lane * layout.lane_words;
    const auto counter = [words](const RecordLayout::Field &field, size_t index = 0)
    {
        return field.words == 0 ? 0 : static_cast<uint64_t>(words[field.at + index]);
    };
    const auto number = [words](const RecordLayout::Field &field, int exponent)
    {
        return field.words == 0 ? ExactNumber() : ExactNumber::from_words(words + field.at, field.words, exponent);
    };

    ExactTotals totals = empty_totals(format.problem);
    totals.count = counter(layout.count);
    totals.nonzero = counter(layout.nonzero);
    totals.has_nan = counter(layout.non_finite, 0) != 0;
    totals.has_positive_infinity = counter(layout.non_finite, 1) != 0;
    totals.has_negative_infinity = counter(layout.non_finite, 2) != 0;
    totals.abs_sum = number(layout.abs_sum, layout.unit_exponent);
    totals.sum = layout.sum.words != 0 ? number(layout.sum, layout.unit_exponent) : totals.abs_sum;
    totals.squares = number(layout.squares, 2 * layout.unit_exponent);
    if (layout.extrema_words != 0)
    {
        const int64_t *extrema = record + layout.sum_words + lane * 2 * RecordLayout::words_per_extreme;
        totals.min = read_extreme(format.problem, extrema, image);
        totals.max = read_extreme(format.problem, extrema + RecordLayout::words_per_extreme, image);
    }
    return totals;
}
} // namespace

ExactTotals StatisticsResult::Impl::totals(size_t first_lane, size_t lanes) const
{
    if (images == 1 && lanes == 1)
    {
        return read_lane(*format, words.get(), first_image, first_lane);
    }
    ExactTotals merged = empty_totals(format->problem);
    for (size_t image = first_image; image < first_image + images; ++image)
    {
        for (size_t lane = first_lane; lane < first_lane + lanes; ++lane)
        {
            merged.merge(read_lane(*format, words.get(), image, lane));
        }
    }
    return merged;
}
} // namespace clstat_v1
} // namespace arm_compute
