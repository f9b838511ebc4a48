#include "src/core/order/Ranks.h"

#include "arm_compute/core/PieceSearch.h"
#include "arm_compute/core/Utils.h"
#include "src/core/ExactNumber.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
constexpr double middle = 0.5;

ValueRange read_pair(const int64_t *record, size_t index, DataType type)
{
    if (record[device::RANKED_COUNT_AT] == 0 || record[device::RANKED_HAS_NAN_AT] != 0)
    {
        return {not_a_number, not_a_number};
    }
    const int64_t *const pair = record + device::RANKED_PAIRS_AT + 2 * index;
    return {value_of_order(type, pair[0]), value_of_order(type, pair[1])};
}

/** Two values whose mean is the distance that @p word stands for. See key_of() in cl_kernels/rank_count.cl. */
ValueRange read_distance(int64_t word, DataType type)
{
    if (!is_data_type_float(type))
    {
        return {static_cast<double>(word), static_cast<double>(word)};
    }
    const auto key = static_cast<uint64_t>(word);
    return {value_of_order(DataType::F64, static_cast<int64_t>(key / 2)),
            value_of_order(DataType::F64, static_cast<int64_t>(key - key / 2))};
}

/** The sum of some values times 2^@p scale, rounded once. */
double scaled_sum(std::initializer_list<double> values, int scale)
{
    ExactNumber sum;
    double non_finite = 0;
    for (const double value : values)
    {
        const double finite = std::isfinite(value) ? value : 0;
        sum = sum + ExactNumber::from_double(finite, scale);
        non_finite += value - finite;
    }
    return non_finite == 0 ? sum.to_double() : non_finite;
}

/** NumPy's rounding, where that does not overflow or meet an infinity. */
double interpolate(const ValueRange &pair, double weight)
{
    const double gap = pair.upper - pair.lower;
    if (weight == 0 || pair.lower == pair.upper)
    {
        return pair.lower;
    }
    if (!std::isfinite(gap))
    {
        return pair.lower * (1 - weight) + pair.upper * weight;
    }
    return weight < middle ? pair.lower + gap * weight : pair.upper - gap * (1 - weight);
}

unsigned whole_bits_in(size_t count)
{
    return static_cast<unsigned>(std::ilogb(static_cast<double>(count)));
}
} // namespace

double quantile_between(const ValueRange &neighbours, uint64_t count, double quantile, QuantileMethod method)
{
    const double position = static_cast<double>(count - 1) * quantile;
    const double below = std::floor(position);
    switch (method)
    {
        case QuantileMethod::Lower:
            return neighbours.lower;
        case QuantileMethod::Higher:
            return neighbours.upper;
        case QuantileMethod::Nearest:
            return std::nearbyint(position) == below ? neighbours.lower : neighbours.upper;
        default:
            return interpolate(neighbours, position - below);
    }
}

RankLayout::RankLayout(const std::vector<double> &wanted, bool mad) : quantiles(wanted), with_mad(mad)
{
    if (mad)
    {
        quantiles.push_back(middle);
    }
    std::sort(quantiles.begin(), quantiles.end());
    quantiles.erase(std::unique(quantiles.begin(), quantiles.end()), quantiles.end());
    if (const auto found = std::find(quantiles.begin(), quantiles.end(), middle); found != quantiles.end())
    {
        std::rotate(quantiles.begin(), found, found + 1);
    }
}

double RankLayout::median(const int64_t *record, DataType type) const
{
    const ValueRange middles = read_pair(record, 0, type);
    return scaled_sum({middles.lower, middles.upper}, -1);
}

double RankLayout::mad(const int64_t *record, DataType type) const
{
    const int64_t *const keys = record + record_words() - 2;
    const ValueRange nearer = read_distance(keys[0], type);
    const ValueRange further = read_distance(keys[1], type);
    // The distances were measured from the middle values, which lie half their gap from the median.
    const auto [lower, upper] = read_pair(record, 0, type);
    return scaled_sum({nearer.lower, nearer.upper, further.lower, further.upper, upper, upper, -lower, -lower}, -2);
}

ChannelQuantiles RankLayout::read(const int64_t *record, DataType type, const QuantilesInfo &info,
                                  const std::optional<Levels> &levels) const
{
    const auto real = [&levels](double stored)
    {
        return levels ? levels->real(stored) : stored;
    };
    ChannelQuantiles::Values values;
    values.count = static_cast<uint64_t>(record[device::RANKED_COUNT_AT]);
    const bool has_median = quantiles.front() == middle;
    for (const double quantile : info.quantiles)
    {
        const auto found = quantile == middle
                               ? quantiles.begin()
                               : std::lower_bound(quantiles.begin() + (has_median ? 1 : 0), quantiles.end(), quantile);
        const ValueRange pair = read_pair(record, static_cast<size_t>(found - quantiles.begin()), type);
        values.quantiles.push_back(
            quantile_between({real(pair.lower), real(pair.upper)}, values.count, quantile, info.method));
    }
    if (has_median)
    {
        values.median = real(median(record, type));
    }
    if (with_mad)
    {
        values.mad = std::isfinite(*values.median) ? mad(record, type) * (levels ? levels->scale() : 1) : not_a_number;
    }
    return ChannelQuantiles(std::move(values));
}

std::vector<RankPass> plan_passes(unsigned key_bits, unsigned lowest_bit, size_t targets, size_t bins)
{
    // In the first pass all targets share one range, so it can decide more.
    unsigned left = key_bits - lowest_bit;
    const unsigned most_later = whole_bits_in(bins / targets);
    const unsigned count = 1 + (left - std::min(left, whole_bits_in(bins)) + most_later - 1) / most_later;
    std::vector<RankPass> passes(count);
    for (unsigned i = count; i-- > 0;)
    {
        // Equal shares leave the fewest counters to clear and add up.
        const unsigned bits = i == 0 ? left : std::min(most_later, (left + i) / (i + 1));
        passes[i] = {key_bits - left, bits};
        left -= bits;
    }
    return passes;
}

Status validate_quantiles(const char *function_name, const QuantilesInfo &info)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.quantiles.empty() && !info.with_mad,
                                    std::string(function_name) + ": no quantile is asked for; give at least one");
    for (const double quantile : info.quantiles)
    {
        if (!(quantile >= 0 && quantile <= 1))
        {
            std::ostringstream message;
            message << function_name << ": a quantile is " << quantile << "; each must be from 0 to 1";
            return Status(ErrorCode::RUNTIME_ERROR, message.str());
        }
    }
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute
