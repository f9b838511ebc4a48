#include "src/core/CL/kernels/axis/StripPlan.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/cl_kernels/shared/lines.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t block = device::STRIP_BLOCK;

// Merging a part costs about as much as adding this many values.
constexpr size_t least_part_across = 256;
constexpr size_t least_part_along = 4096;

// Sorting is fastest within the first cache, but a strip of one block wastes much of what memory fetches.
constexpr size_t cached_keys = 8192;
constexpr size_t least_fetched_blocks = 3;

bool has_strips(const LineProblem &problem, const LineTuning &tuning)
{
    return !tuning.gpu_shape && problem.data_type != DataType::F64 && problem.lines != 0 && problem.length != 0;
}

size_t wished_items(const CLDeviceDescription &device, const LineTuning &tuning)
{
    return size_t{device.compute_units} * tuning.strips.items_per_unit;
}

LineTiling tiling_of(size_t strip_lines, size_t length, size_t parts)
{
    LineTiling tiling;
    tiling.vectors = {strip_lines, true};
    tiling.part_length = divide_up(length, parts);
    tiling.parts = divide_up(length, tiling.part_length);
    return tiling;
}
} // namespace

std::optional<StripPlan> plan_summary_strips(const LineProblem &problem, const ITensorInfo &input,
                                             const ITensorInfo *mask, const LineSummary &summary,
                                             const CLDeviceDescription &device, const LineTuning &tuning)
{
    const auto is_dense = [](const ITensorInfo *info)
    {
        return info == nullptr || info->strides_in_bytes()[0] == info->element_size();
    };
    const bool is_across = !problem.is_reduced[0];
    const size_t adjacent = problem.sizes[0] * problem.channels;
    if (!has_strips(problem, tuning) || tuning.strips.lines == 0 || summary.product || summary.is_norm ||
        summary.output == LineSummary::Output::Normalised || !is_dense(&input) || !is_dense(mask) || adjacent < block ||
        (problem.channels > 1 && (!is_across || mask != nullptr)) || (problem.segments && is_across))
    {
        return std::nullopt;
    }

    const size_t items = wished_items(device, tuning);
    const size_t most_lines = std::min<size_t>(tuning.strips.lines, device::MAX_STRIP_LINES);
    const size_t lines = is_across
                             ? divide_up(divide_up(problem.lines, divide_up(problem.lines, most_lines)), block) * block
                             : divide_up(problem.lines, 4 * items);
    const size_t strip_lines = std::min(lines, most_lines);
    const size_t for_occupancy = std::min(divide_up(items, divide_up(problem.lines, strip_lines)),
                                          problem.length / (is_across ? least_part_across : least_part_along));
    const size_t longest = std::min<size_t>(tuning.strips.length, device::MAX_STRIP_LENGTH);
    return StripPlan{
        is_across ? Strips::AcrossLines : Strips::AlongLines,
        tiling_of(strip_lines, problem.length, std::max(for_occupancy, divide_up(problem.length, longest)))};
}

std::optional<StripPlan> plan_held_strips(const LineProblem &problem, const LineOperation &operation,
                                          const CLDeviceDescription &device, const LineTuning &tuning)
{
    const auto *clip = std::get_if<LineClip>(&operation);
    const bool fits_float = problem.is_float() || data_size_from_type(problem.data_type) < 4;
    const size_t longest = std::min<size_t>(tuning.strips.held_length, device::MAX_HELD_STRIP_VALUES / block);
    if (!has_strips(problem, tuning) || problem.length > longest ||
        (clip != nullptr && (clip->is_corrected || !fits_float)))
    {
        return std::nullopt;
    }

    const size_t rows = problem.length * block;
    const size_t wished = std::max(cached_keys / rows, problem.is_reduced[0] ? 1 : least_fetched_blocks);
    const size_t blocks = std::min({wished, device::MAX_HELD_STRIP_VALUES / rows, device::MAX_HELD_STRIP_LINES / block,
                                    divide_up(problem.lines, block * wished_items(device, tuning))});
    // With an odd number of blocks in a row, a column does not crowd into a few sets of the cache.
    return StripPlan{Strips::AcrossLines, tiling_of(((blocks - 1) | 1) * block, problem.length, 1)};
}
} // namespace clstat_v1
} // namespace arm_compute
