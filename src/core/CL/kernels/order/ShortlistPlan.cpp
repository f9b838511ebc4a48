#include "src/core/CL/kernels/order/ShortlistPlan.h"

#include "src/core/statistics/ElementOrder.h"

#include <algorithm>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr uint64_t most_values = uint64_t{1} << 31;
constexpr uint64_t values_per_sample = 512;
// For the splitters of F64 and the sample's counters.
constexpr uint64_t least_local_bytes = uint64_t{20} * 1024;

// Shares of the values. Clipping moves the median by half of what it rejects.
constexpr double most_inside = 0.25;
constexpr double most_tails = 0.2;
constexpr double drift_of_clipping = 0.06;

// Clipping by a sample may converge sooner than by all values, and has as good as ended after the most rounds.
constexpr unsigned spare_rounds = 2;
constexpr unsigned most_rounds = 24;
constexpr double most_sigma = 1e6;

/** About how many passes over the pixels a shortlist spares. */
uint64_t spared_passes(const SetProblem &problem, const RankLayout &ranks, bool clips)
{
    return clips ? 8 : (ranks.with_mad ? 6 : problem.element_bytes() / 2);
}

/** Twice the share of the values that the brackets are expected to hold. */
double room_for_brackets(const RankLayout &ranks, double samples)
{
    const auto share = [&](double quantile)
    {
        return 2 * double{CountingTuning::Shortlists().margin} * std::sqrt(quantile * (1 - quantile) / samples) +
               3.0 / device::SPLITTERS;
    };
    double total = ranks.with_mad ? 3 * share(0.5) : 0;
    for (const double quantile : ranks.quantiles)
    {
        total += share(quantile);
    }
    return 2 * total;
}
} // namespace

std::optional<device::ShortlistPlan> plan_shortlist(const SetProblem &problem, const RankLayout &ranks,
                                                    const SigmaClipInfo *clipping, const CLDeviceDescription &device,
                                                    const CountingTuning &tuning)
{
    const CountingTuning::Shortlists &wishes = tuning.shortlists;
    const uint64_t values = problem.image_pixels() * problem.images;
    // Bytes take one pass anyway, and kernels see an F16 only as an F32.
    if (problem.set_lanes() != 1 || problem.element_bytes() == 1 || problem.data_type == DataType::F16 ||
        ranks.quantiles.size() + (ranks.with_mad ? 2 : 0) > device::MAX_BRACKETS || values == 0 ||
        values > most_values || device.local_memory_size < least_local_bytes ||
        values * spared_passes(problem, ranks, clipping != nullptr) < wishes.least_spared_values)
    {
        return std::nullopt;
    }

    const std::optional<ValueRange> &valid = problem.info.selection.valid_range;
    const OrderRange orders = valid ? orders_selected(problem.data_type, *valid) : all_orders(problem.data_type);
    device::ShortlistPlan plan{};
    plan.lowest = orders.lower;
    plan.highest = orders.upper;
    plan.width = static_cast<uint32_t>(problem.region.width);
    plan.height = static_cast<uint32_t>(problem.region.height);
    plan.images = static_cast<uint32_t>(problem.images);
    plan.samples =
        std::clamp(static_cast<unsigned>(values / values_per_sample), wishes.least_samples, wishes.most_samples);
    plan.values_per_sample = static_cast<float>(values) / static_cast<float>(plan.samples);
    plan.margin = wishes.margin;
    plan.sublists = wishes.sublists;
    plan.quantile_count = static_cast<uint32_t>(ranks.quantiles.size());
    std::transform(ranks.quantiles.begin(), ranks.quantiles.end(), plan.quantiles,
                   [](double quantile) { return static_cast<float>(quantile); });
    plan.with_mad = ranks.with_mad ? 1 : 0;

    double inside = room_for_brackets(ranks, plan.samples);
    if (clipping != nullptr)
    {
        plan.clip_rounds = std::min(clipping->max_iterations.value_or(most_rounds), most_rounds) + spare_rounds;
        plan.centers_on_median = clipping->center == ClipCenter::Median ? 1 : 0;
        plan.lower_sigma = static_cast<float>(std::min(clipping->sigma_lower, most_sigma));
        plan.upper_sigma = static_cast<float>(std::min(clipping->sigma_upper, most_sigma));
        plan.tail_capacity = static_cast<uint32_t>(most_tails * static_cast<double>(values));
        inside += drift_of_clipping * (plan.quantile_count + 2 * plan.with_mad);
    }
    plan.inside_capacity = static_cast<uint32_t>(std::min(inside, most_inside) * static_cast<double>(values));
    return plan;
}
} // namespace clstat_v1
} // namespace arm_compute
