#include "src/core/CL/kernels/axis/BracketPlan.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/cl_kernels/shared/lines.h"

#include <algorithm>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t most_brackets = 3;
// A launch takes all the passes of a line, and must not last too long.
constexpr size_t most_passes = 4;
// Streaming reads a line at least so many times, but on all compute units.
constexpr size_t streamed_reads = 4;
// A sample takes about as long as listing this many values and searching among them.
constexpr double listed_values_per_sample = 4;
constexpr uint64_t input_bytes_per_scratch_byte = 4;
constexpr uint64_t most_budgets = 16;

/** The share of a line's values that a pass lists at most, if there were one sample and a margin of 1. */
double widest_pass(const std::vector<double> &quantiles, size_t brackets)
{
    double widest = 0;
    double pass = 0;
    for (size_t i = 0; i < quantiles.size(); ++i)
    {
        pass = (i % brackets != 0 ? pass : 0) + 2 * std::sqrt(quantiles[i] * (1 - quantiles[i]));
        widest = std::max(widest, pass);
    }
    return widest;
}
} // namespace

std::optional<BracketPlan> plan_brackets(const LineProblem &problem, const std::vector<double> &quantiles,
                                         const LineTiling &tiling, const CLDeviceDescription &device,
                                         const LineTuning &tuning)
{
    const size_t item_values = divide_up(problem.length, tiling.lanes);
    const bool is_brief = tuning.gpu_shape && item_values <= size_t{tuning.splitting.item_values};
    const size_t passes = divide_up(quantiles.size(), most_brackets);
    if (problem.segments || problem.lines == 0 || passes == 0 || passes > most_passes ||
        item_values > tuning.bracketed_values || item_values <= device::SAMPLES_AT_ONCE ||
        (!is_brief && problem.lines * streamed_reads < device.compute_units))
    {
        return std::nullopt;
    }

    BracketPlan plan{};
    plan.brackets = divide_up(quantiles.size(), passes);
    const auto length = static_cast<double>(problem.length);
    const double width = double{tuning.bracket_margin} * widest_pass(quantiles, plan.brackets);
    const double spare = 2.0 * device::BRACKET_SPARE_SAMPLES * static_cast<double>(plan.brackets);
    // Each of these makes the least of the samples' cost and that of one part of the brackets' width.
    const double best = std::max(std::pow(width * length / 2 / listed_values_per_sample, 2.0 / 3),
                                 std::sqrt(spare * length / listed_values_per_sample));
    const size_t turns = divide_up(static_cast<size_t>(best) + 1, tiling.lanes * device::SAMPLES_AT_ONCE);
    plan.lane_samples = std::min(turns, (item_values - 1) / device::SAMPLES_AT_ONCE) * device::SAMPLES_AT_ONCE;

    const auto samples = static_cast<double>(plan.lane_samples * tiling.lanes);
    const double expected = (width / std::sqrt(samples) + spare / samples) * static_cast<double>(item_values);
    const auto generous = static_cast<size_t>(1.3 * expected + 5 * std::sqrt(expected)) + 4;
    plan.lists.slots = std::max(std::min(generous, item_values + 1), plan.lane_samples) + 1;

    const size_t element_bytes = data_size_from_type(problem.data_type);
    const uint64_t least_budget = tuning.splitting.scratch_bytes;
    const uint64_t input_bytes = uint64_t{problem.lines} * problem.length * element_bytes;
    const uint64_t budget =
        std::min(std::clamp(input_bytes / input_bytes_per_scratch_byte, least_budget, most_budgets * least_budget),
                 device.max_allocation_size / 2);
    const size_t group_items = tiling.group_lines * tiling.lanes;
    const uint64_t fitting = budget / (uint64_t{group_items} * plan.lists.slots * element_bytes);
    const uint64_t all = divide_up(problem.lines, tiling.group_lines);
    if (fitting == 0 || (fitting < all && fitting * streamed_reads < device.compute_units))
    {
        return std::nullopt;
    }
    const auto groups = static_cast<size_t>(divide_up(all, divide_up(all, fitting)));
    plan.lists.batch_lines = groups * tiling.group_lines;
    plan.lists.items = groups * group_items;
    plan.lists.bytes = plan.lists.items * plan.lists.slots * element_bytes;
    return plan;
}
} // namespace clstat_v1
} // namespace arm_compute
