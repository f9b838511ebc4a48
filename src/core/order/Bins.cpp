#include "src/core/order/Bins.h"

#include "src/core/CL/cl_kernels/shared/order.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** The same arithmetic as in cl_kernels/histogram_bins.cl, where nothing overflows. */
std::vector<double> edges_of(const ValueRange &range, size_t bins)
{
    const double scale = std::isinf(range.upper - range.lower) ? 2 : 1;
    const double step = (range.upper / scale - range.lower / scale) / static_cast<double>(bins);
    std::vector<double> edges(bins + 1, range.upper);
    for (size_t i = 0; i < bins; ++i)
    {
        edges[i] = (static_cast<double>(i) * step + range.lower / scale) * scale;
    }
    return edges;
}
} // namespace

std::vector<double> ChannelHistogram::edges() const
{
    return edges_of(_range, _counts.size());
}

double ByteCounts::value_at(int place) const
{
    return levels ? levels->real(lowest_value + place) : lowest_value + place;
}

ValueRange ByteCounts::default_range(size_t lanes) const
{
    int least = device::BYTE_VALUES;
    int greatest = -1;
    for (size_t i = 0; i < lanes * device::BYTE_VALUES; ++i)
    {
        if (counts[i] != 0)
        {
            least = std::min(least, static_cast<int>(i % device::BYTE_VALUES));
            greatest = std::max(greatest, static_cast<int>(i % device::BYTE_VALUES));
        }
    }
    const double widening = least == greatest ? 0.5 : 0;
    return least <= greatest ? ValueRange{value_at(least) - widening, value_at(greatest) + widening} : ValueRange{0, 1};
}

ChannelHistogram ByteCounts::in_bins(size_t lane, size_t bins, const ValueRange &range) const
{
    const std::vector<double> edges = edges_of(range, bins);
    const int64_t *of_lane = counts + lane * device::BYTE_VALUES;
    std::vector<uint64_t> totals(bins);
    size_t bin = 0;
    for (int i = 0; i < device::BYTE_VALUES; ++i)
    {
        const double value = value_at(i);
        while (bin + 1 < bins && edges[bin + 1] <= value)
        {
            ++bin;
        }
        totals[bin] += value >= range.lower && value <= range.upper ? static_cast<uint64_t>(of_lane[i]) : 0;
    }
    return {std::move(totals), range};
}

Status validate_bins(const char *function_name, const HistogramInfo &info)
{
    std::ostringstream message;
    message << function_name << ": ";
    if (info.bins < 1 || info.bins > HistogramInfo::max_bins)
    {
        message << info.bins << " bins are asked for; there must be 1 to " << HistogramInfo::max_bins;
        return Status(ErrorCode::RUNTIME_ERROR, message.str());
    }
    if (!info.range)
    {
        return {};
    }
    const auto [lower, upper] = *info.range;
    message << "the range is " << lower << " to " << upper;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!std::isfinite(lower) || !std::isfinite(upper),
                                    message.str() + "; both ends must be finite");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(lower >= upper,
                                    message.str() + ", which is empty; the lower end must be below the upper");
    const std::vector<double> edges = edges_of(*info.range, info.bins);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        std::adjacent_find(edges.begin(), edges.end(), std::greater_equal<>()) != edges.end(),
        message.str() + ", which holds too few doubles for the edges of " + std::to_string(info.bins) + " bins");
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute
