#include "src/core/statistics/RecordLayout.h"

#include "src/core/statistics/ElementOrder.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
struct SumFormat
{
    size_t sum_words;
    size_t squares_words;
    int unit_exponent;
};

/** Words enough for the highest digit that a work-item adds to. A field's last word has 31 bits of headroom more. */
SumFormat sum_format(DataType type)
{
    switch (type)
    {
        case DataType::U8:
        case DataType::S8:
            return {1, 1, 0};
        case DataType::U16:
        case DataType::S16:
            return {1, 2, 0};
        case DataType::F16:
        case DataType::F32:
            return {10, 18, -149};
        case DataType::F64:
            return {66, 132, -1074};
        default:
            return {2, 3, 0};
    }
}
} // namespace

RecordLayout::RecordLayout(const StatisticsProblem &problem)
{
    const Statistic wanted = problem.info.statistics;
    const bool has_signs =
        !problem.has_second && (problem.is_float() || is_signed_integer(problem.data_type) || problem.levels);
    const bool needs_sum = has_any(wanted, problem.levels ? from_sum | from_squares : from_sum);
    const SumFormat format = sum_format(problem.data_type);

    const auto append = [this](bool needed, size_t words)
    {
        const Field field{lane_words, needed ? words : 0};
        lane_words += field.words;
        return field;
    };
    count = append(true, 1);
    nonzero = append(has_any(wanted, Statistic::NonZero), 1);
    non_finite = append(problem.is_float(), 3);
    sum = append(needs_sum && has_signs, format.sum_words);
    abs_sum = append(has_any(wanted, Statistic::AbsSum) || (needs_sum && !has_signs), format.sum_words);
    squares = append(has_any(wanted, from_squares), format.squares_words);

    unit_exponent = format.unit_exponent;
    sum_words = problem.lanes() * lane_words;
    extrema_words = has_any(wanted, Statistic::Min | Statistic::Max) ? problem.lanes() * 2 * words_per_extreme : 0;
}
} // namespace clstat_v1
} // namespace arm_compute
