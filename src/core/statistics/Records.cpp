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
    totals.is_integer = !problem.is_float() && !problem.levels;
    totals.ddof = problem.info.ddof;
    return totals;
}

/** Of a pixel that is numbered within its tile or piece. */
PixelLocation locate(const StatisticsProblem &problem, size_t record, uint64_t pixel)
{
    const size_t tile = record % problem.tiles();
    ImageRegion within;
    if (const auto &grouping = problem.grouping)
    {
        within.width = grouping->width;
        pixel = grouping->pixels[grouping->pieces[tile] + static_cast<size_t>(pixel)];
    }
    else
    {
        within = problem.tiling().tile(tile);
    }
    return {static_cast<int64_t>(within.x + pixel % within.width),
            static_cast<int64_t>(within.y + pixel / within.width), static_cast<int64_t>(record / problem.tiles())};
}

ExactTotals::Extreme read_extreme(const StatisticsProblem &problem, const int64_t *words, size_t record)
{
    if (words[1] == 0)
    {
        return {};
    }
    const PixelLocation location = locate(problem, record, static_cast<uint64_t>(words[1] - 1));
    const DataType type = problem.has_second ? difference_type(problem.data_type) : problem.data_type;
    return {value_of_order(type, words[0]), location, true};
}

ExactTotals read_lane(const RecordFormat &format, const int64_t *records, size_t index, size_t lane)
{
    const RecordLayout &layout = format.layout;
    const int64_t *record = records + index * layout.record_words();
    const int64_t *words = record + lane * layout.lane_words;
    const auto counter = [words](const RecordLayout::Field &field, size_t word = 0)
    {
        return field.words == 0 ? 0 : static_cast<uint64_t>(words[field.at + word]);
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
        totals.min = read_extreme(format.problem, extrema, index);
        totals.max = read_extreme(format.problem, extrema + RecordLayout::words_per_extreme, index);
    }
    if (format.problem.levels)
    {
        format.problem.levels->make_real(totals);
    }
    return totals;
}

size_t first_tile_of(const StatisticsProblem &problem, size_t region)
{
    return problem.grouping ? problem.grouping->first_pieces[region] : region;
}
} // namespace

const int64_t *StatisticsResult::Impl::sole_lane(size_t region, size_t lane) const
{
    const StatisticsProblem &problem = format->problem;
    const size_t tile = first_tile_of(problem, first_region + region);
    if (images != 1 || first_tile_of(problem, first_region + region + 1) != tile + 1)
    {
        return nullptr;
    }
    const RecordLayout &layout = format->layout;
    return words.get() + (first_image * problem.tiles() + tile) * layout.record_words() + lane * layout.lane_words;
}

ExactTotals StatisticsResult::Impl::totals(size_t first_lane, size_t lanes) const
{
    const StatisticsProblem &problem = format->problem;
    const size_t first_tile = first_tile_of(problem, first_region);
    const size_t end_tile = first_tile_of(problem, first_region + regions);
    if (images == 1 && lanes == 1 && end_tile == first_tile + 1)
    {
        return read_lane(*format, words.get(), first_image * problem.tiles() + first_tile, first_lane);
    }
    ExactTotals merged = empty_totals(problem);
    for (size_t image = first_image; image < first_image + images; ++image)
    {
        for (size_t tile = first_tile; tile < end_tile; ++tile)
        {
            for (size_t lane = first_lane; lane < first_lane + lanes; ++lane)
            {
                merged.merge(read_lane(*format, words.get(), image * problem.tiles() + tile, lane));
            }
        }
    }
    return merged;
}
} // namespace clstat_v1
} // namespace arm_compute
