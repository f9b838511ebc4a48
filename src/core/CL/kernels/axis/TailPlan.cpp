#include "src/core/CL/kernels/axis/TailPlan.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Lists take 2 to 4% of normal noise, and the outliers. Longer ones, where there is room, suit wilder data.
constexpr size_t most_values_per_slot = 20;
constexpr size_t least_values_per_slot = 4;

// Scratch memory is to stay under a tenth of the input.
constexpr uint64_t input_bytes_per_scratch_byte = 11;
constexpr uint64_t most_budgets = 16;
} // namespace

TailPlanner::TailPlanner(const LineProblem &problem, const CLDeviceDescription &device,
                         const LineTuning::Splitting &tuning, Extras extras)
    : _lines(std::max<size_t>(problem.lines, 1)), _length(problem.length),
      _element_bytes(data_size_from_type(problem.data_type)), _extras(extras), _least_slots(tuning.least_slots)
{
    const uint64_t input_bytes = uint64_t{_lines} * _length * _element_bytes;
    _budget = std::min(std::clamp(input_bytes / input_bytes_per_scratch_byte, tuning.scratch_bytes,
                                  most_budgets * tuning.scratch_bytes),
                       device.max_allocation_size / 2);
}

size_t TailPlanner::most_items() const
{
    const uint64_t for_lines = uint64_t{_lines} * (_length / most_values_per_slot * _element_bytes + _extras.line);
    const uint64_t items = (_budget - std::min(for_lines, _budget)) / (_extras.item + _least_slots * _element_bytes);
    // Tilings round up.
    return static_cast<size_t>(items - items / 8);
}

std::optional<TailPlanner::Lists> TailPlanner::lists_for(const LineTiling &tiling) const
{
    const size_t item_values = divide_up(tiling.part_length, tiling.lanes);
    const uint64_t group_items = uint64_t{tiling.group_lines} * tiling.lanes * tiling.parts;
    const size_t least_slots = _least_slots + item_values / most_values_per_slot;
    const uint64_t group_extras =
        group_items * _extras.item + uint64_t{tiling.group_lines} * (_extras.line + tiling.parts * _extras.part);
    const uint64_t fitting = _budget / (group_extras + group_items * least_slots * _element_bytes);
    if (fitting == 0)
    {
        return std::nullopt;
    }
    const uint64_t all = divide_up(_lines, tiling.group_lines);
    const auto groups = static_cast<size_t>(divide_up(all, divide_up(all, fitting)));

    Lists lists{};
    lists.batch_lines = groups * tiling.group_lines;
    lists.items = static_cast<size_t>(groups * group_items);
    lists.slots = std::min(static_cast<size_t>((_budget / groups - group_extras) / group_items) / _element_bytes,
                           _least_slots + item_values / least_values_per_slot);
    lists.bytes = lists.items * (_extras.item + lists.slots * _element_bytes);
    return lists;
}
} // namespace clstat_v1
} // namespace arm_compute
