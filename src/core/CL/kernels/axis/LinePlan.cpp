#include "src/core/CL/kernels/axis/LinePlan.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/cl_kernels/shared/lines.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Each is a kernel build. Steps of a half waste at most a third of the work.
constexpr std::array<size_t, 15> capacities{4, 8, 12, 16, 24, 32, 48, 64, 96, 128, 160, 192, 256, 512, 1024};

// This many lanes of a row read whole cache lines. With vectors they are as many as fill a Mali's cache line.
constexpr size_t coalescing_lanes = 32;
constexpr size_t cache_line_bytes = 64;

// The tallies of a line's lanes are merged one after another, which pays only after this many values.
constexpr size_t least_tallied_values = 64;
constexpr size_t most_tallying_lanes = 16;

// Lines that interleave, as channels do, and are still worth reading one at a time.
constexpr size_t few_neighbours = 4;

// A merge costs about as much as this many chunks, so a line is split no finer.
constexpr size_t min_chunks_per_item = 4;

// With fewer values for each lane, the searches would cost more than the pass.
constexpr size_t least_bracketed_values = 256;

// A float counts up to here.
constexpr size_t most_float_count = size_t{1} << 24;

size_t floor_to_power_of_two(size_t value)
{
    size_t power = 1;
    while (power <= value / 2)
    {
        power *= 2;
    }
    return power;
}

size_t ceil_to_power_of_two(size_t value)
{
    return value <= 1 ? 1 : 2 * floor_to_power_of_two(value - 1);
}

size_t count_neighbours(const LineProblem &problem, const ITensorInfo &input)
{
    size_t position_stride = SIZE_MAX;
    for (size_t i = LineProblem::max_dimensions; i-- > 0;)
    {
        position_stride =
            problem.is_reduced[i] && problem.sizes[i] > 1 ? input.strides_in_bytes().distance(i) : position_stride;
    }
    size_t neighbours = problem.channels;
    for (size_t i = 0; i < LineProblem::max_dimensions; ++i)
    {
        if (!problem.is_reduced[i] && problem.sizes[i] > 1)
        {
            if (input.strides_in_bytes().distance(i) >= position_stride)
            {
                break;
            }
            neighbours *= problem.sizes[i];
        }
    }
    return neighbours;
}
} // namespace

size_t line_counters(size_t lanes, bool gpu_shape)
{
    return gpu_shape ? device::LANE_COUNTERS * std::max<size_t>(lanes, 2) : size_t{device::CPU_LINE_COUNTERS};
}

LinePlanner::LinePlanner(const LineProblem &problem, const ITensorInfo &input, const CLDeviceDescription &device,
                         const LineTuning &tuning, const LineVectors &vectors)
    : _vectors(vectors), _lines(std::max<size_t>(problem.lines / vectors.item_lines(), 1)), _length(problem.length),
      _are_alike(!problem.segments), _neighbours(divide_up(count_neighbours(problem, input), vectors.item_lines())),
      _compute_units(device.compute_units), _tuning(tuning)
{
}

size_t LinePlanner::streaming_chunk() const
{
    if (_vectors.elements > 1)
    {
        return _vectors.chunk;
    }
    if (_length >= min_chunks_per_item * _tuning.long_chunk)
    {
        return _tuning.long_chunk;
    }
    return std::clamp<size_t>(ceil_to_power_of_two(_length), 4, _tuning.chunk);
}

size_t LinePlanner::max_item_values() const
{
    if (_vectors.are_across_lines)
    {
        return std::min<size_t>(_tuning.max_item_values, device::MAX_TALLIED_VALUES);
    }
    return _neighbours > few_neighbours ? std::min(_tuning.strided_values, _tuning.max_item_values)
                                        : _tuning.max_item_values;
}

LineTiling LinePlanner::tiled(size_t lanes, size_t adjacent, size_t max_lines) const
{
    LineTiling tiling;
    tiling.lanes = lanes;
    tiling.adjacent = std::min(adjacent, max_lines);
    tiling.group_lines = std::min(max_lines / tiling.adjacent, divide_up(_lines, tiling.adjacent)) * tiling.adjacent;
    tiling.part_length = _length;
    return tiling;
}

LineTiling LinePlanner::streaming(size_t group_size, size_t max_lines, size_t items) const
{
    const size_t chunk = streaming_chunk();
    const size_t least_values = _vectors.are_across_lines ? least_tallied_values : chunk * min_chunks_per_item;
    const size_t items_per_line = divide_up(std::min(items, _compute_units * _tuning.items_per_unit), _lines);
    const size_t for_occupancy = std::min(items_per_line, _length / least_values);
    const size_t coalescing = _vectors.elements > 1 ? cache_line_bytes / _vectors.least_bytes : coalescing_lanes;
    size_t adjacent = std::min({_neighbours, size_t{_tuning.adjacent_lines}, group_size});
    if (_vectors.are_across_lines)
    {
        // Lanes cost less than parts, which take another launch.
        adjacent = std::min(adjacent, std::max(coalescing, group_size / floor_to_power_of_two(for_occupancy)));
    }
    if (_lines > adjacent && _lines < 2 * adjacent)
    {
        // The second group of columns would be nearly empty.
        adjacent = divide_up(_lines, 2);
    }

    size_t lanes = 1;
    if (_tuning.gpu_shape)
    {
        // More lanes touch fewer cache lines with each load, but merge more; the two balance near a square root.
        const auto balanced =
            static_cast<size_t>(std::sqrt(2 * static_cast<double>(_length) / static_cast<double>(chunk)));
        const size_t for_memory =
            _vectors.are_across_lines ? 1 : std::min({divide_up(coalescing, adjacent), _length / chunk, balanced});
        lanes = floor_to_power_of_two(std::min(std::max(for_memory, for_occupancy), group_size / adjacent));
        lanes = _vectors.are_across_lines ? std::min(lanes, most_tallying_lanes) : lanes;
    }
    LineTiling tiling = tiled(lanes, adjacent, std::min(group_size / lanes, max_lines));

    const size_t step = lanes * chunk;
    const size_t parts = std::max({std::min(items_per_line / lanes, _length / (lanes * least_values)),
                                   divide_up(_length, lanes * max_item_values()), size_t{1}});
    tiling.part_length = std::max<size_t>(divide_up(_length, parts * step), 1) * step;
    tiling.parts = std::max<size_t>(divide_up(_length, tiling.part_length), 1);
    tiling.vectors = _vectors;
    return tiling;
}

bool LinePlanner::is_long_enough_to_split() const
{
    return _length >= (_neighbours > few_neighbours ? _tuning.splitting.least_column : _tuning.splitting.least_row);
}

LineTiling LinePlanner::splitting(size_t group_size) const
{
    const size_t adjacent = std::min({_neighbours, size_t{_tuning.splitting.adjacent_lines}, group_size});
    const size_t wished = _tuning.gpu_shape ? ceil_to_power_of_two(2 * _length / 3 / _tuning.splitting.item_values) : 1;
    const size_t lanes = std::min(wished, floor_to_power_of_two(group_size / adjacent));
    const size_t items = std::clamp(lanes * adjacent, std::min<size_t>(group_size, _tuning.resident_group), group_size);
    return tiled(lanes, adjacent, items / lanes);
}

bool LinePlanner::suits_splitting(const LineTiling &tiling) const
{
    // A few more steps take less time than the launches that parts would need.
    const size_t item_values = divide_up(_length, tiling.lanes);
    const bool is_brief = item_values <= 4 * size_t{_tuning.splitting.item_values};
    const bool fills_device = _lines * tiling.lanes >= _compute_units * _tuning.splitting.items_per_unit;
    return (is_brief || fills_device) && item_values <= _tuning.max_item_values && _length <= most_float_count;
}

std::optional<LineTiling> LinePlanner::bracketing(size_t group_size) const
{
    if (_neighbours > few_neighbours)
    {
        return std::nullopt;
    }
    if (!_tuning.gpu_shape)
    {
        return tiled(1, 1, 1);
    }
    const size_t adjacent = std::min(_neighbours, group_size);
    const size_t wished = ceil_to_power_of_two(_length / least_bracketed_values);
    return tiled(std::min(wished, floor_to_power_of_two(group_size / adjacent)), adjacent, adjacent);
}

LineTiling LinePlanner::folding(size_t parts, size_t group_size) const
{
    const size_t lanes = _tuning.gpu_shape ? floor_to_power_of_two(std::min(parts / 2, group_size)) : 1;
    LineTiling tiling = tiled(lanes, std::min(group_size / lanes, _lines), group_size / lanes);
    tiling.part_length = parts;
    return tiling;
}

LineTiling LinePlanner::line_by_line(size_t group_size)
{
    return {group_size, 1, group_size, 1, 0};
}

std::optional<LinePlanner::Residence> LinePlanner::resident(size_t value_bytes, bool needs_ranks,
                                                            size_t group_size) const
{
    const auto residence = [this](const LineTiling &tiling)
    {
        const auto *capacity = std::lower_bound(capacities.begin(), capacities.end(), divide_up(_length, tiling.lanes));
        const size_t next_lower = capacity != capacities.begin() ? *(capacity - 1) : 0;
        const size_t in_bounds = *capacity * tiling.lanes == _length ? *capacity : next_lower;
        return Residence{tiling, *capacity, _are_alike ? in_bounds : 0};
    };
    const size_t registers = _length * (value_bytes / 4);
    const size_t small_group = std::min<size_t>(group_size, _tuning.resident_group);
    if (registers <= _tuning.one_lane_values)
    {
        return residence(line_by_line(small_group));
    }
    if (_tuning.lane_values == 0)
    {
        return std::nullopt;
    }
    const size_t largest = floor_to_power_of_two(group_size);
    size_t lanes = ceil_to_power_of_two(std::max<size_t>(divide_up<size_t>(registers, _tuning.lane_values), 2));
    if (largest > 1 && registers <= largest * _tuning.one_lane_values)
    {
        // Where there are no more lanes, each may hold as much as a single one.
        lanes = std::min(lanes, largest);
    }
    if (lanes > group_size)
    {
        // Such a line fills a compute unit alone, so it must read whole cache lines by itself.
        const bool fits =
            !needs_ranks && largest > 1 && _neighbours <= few_neighbours && registers <= largest * _tuning.long_values;
        return fits ? std::optional(residence(tiled(largest, 1, 1))) : std::nullopt;
    }
    // A group grows only to take in neighbouring columns.
    const size_t items = std::clamp(lanes * std::min(_neighbours, coalescing_lanes), small_group, group_size);
    return residence(tiled(lanes, _neighbours, std::min(items / lanes, max_counting_lines)));
}
} // namespace clstat_v1
} // namespace arm_compute
