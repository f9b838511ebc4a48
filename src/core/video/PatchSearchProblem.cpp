#include "src/core/video/PatchSearchProblem.h"

#include "src/core/statistics/ElementOrder.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using std::to_string;

constexpr unsigned int max_patch_width = 63;
constexpr unsigned int max_best = 32;
// Kernels keep a candidate's frame in 18 bits.
constexpr size_t max_slots = (size_t{1} << 18) - 1;

std::string size_text(size_t width, size_t height)
{
    return to_string(width) + "x" + to_string(height);
}

Status validate_between(const char *name, unsigned int value, unsigned int most)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(value < 1 || value > most,
                                    name + (" is " + to_string(value)) + "; it must be 1 to " + to_string(most));
    return {};
}

bool is_per_frame_flow(const ITensorInfo &flow, size_t frames)
{
    return has_sizes(flow, TensorShape(frames)) || has_sizes(flow, TensorShape(1, 1, frames));
}

Status validate_region(const ITensorInfo &video, const ImageRegion &region, size_t patch)
{
    const size_t width = video.dimension(0);
    const size_t height = video.dimension(1);
    const std::string what = "the region is " + size_text(region.width, region.height);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(region.x > width || region.width > width - region.x || region.y > height ||
                                        region.height > height - region.y,
                                    what + " at (" + to_string(region.x) + ", " + to_string(region.y) +
                                        ") but must lie inside the " + size_text(width, height) + " frame");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(patch > std::min(region.width, region.height),
                                    what + "; it must hold a patch of " + size_text(patch, patch));
    return {};
}

Status validate_flow(const ITensorInfo &flow, const PatchSearchProblem &problem)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        flow.num_channels() != 2 || (flow.data_type() != DataType::S32 && flow.data_type() != DataType::F32),
        "the flow is " + describe_tensor(flow) + "; it must be S32 or F32 with 2 channels, x and y");
    const TensorShape per_query(problem.columns, problem.rows, problem.reach);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(problem.has_flow_per_query && !has_sizes(flow, per_query),
                                    "the flow is " + to_string(flow.tensor_shape()) + "; it must be " +
                                        to_string(problem.reach) + " for one displacement in each frame, or " +
                                        to_string(per_query) + " for one for each query");
    return {};
}
} // namespace

PatchSearchProblem::PatchSearchProblem(const ITensorInfo &video, const PatchSearchInfo &search, const ITensorInfo *flow)
    : info(search), data_type(video.data_type()), channels(video.num_channels()), width(video.dimension(0)),
      height(video.dimension(1)), region(search.region.value_or(ImageRegion{0, 0, width, height})),
      columns((region.width - search.patch_width) / search.step + 1),
      rows((region.height - search.patch_width) / search.step + 1),
      reach(uint64_t{search.past_frames} + 1 + search.future_frames),
      slots(static_cast<size_t>(std::min<uint64_t>(reach, video.dimension(2)))),
      neighbours(search.best ? *search.best : static_cast<size_t>(reach)), has_flow(flow != nullptr),
      has_flow_per_query(flow != nullptr && !is_per_frame_flow(*flow, static_cast<size_t>(reach)))
{
    // A longer step gives the same single query, and would overflow in the kernels.
    info.step = std::min<unsigned int>(info.step, max_frame_side);
    info.holds_integers = info.holds_integers && data_type == DataType::F64;
}

TensorInfo PatchSearchProblem::positions_info() const
{
    return {TensorShape(neighbours, columns, rows), 3, DataType::S32};
}

TensorInfo PatchSearchProblem::distances_info() const
{
    const size_t bytes = data_size_from_type(data_type);
    const bool is_exact = !is_data_type_float(data_type) && bytes <= 2;
    const DataType exact_type = bytes == 1 ? DataType::U32 : DataType::U64;
    const DataType real_type = bytes == 8 && !info.holds_integers && !keeps_scale ? DataType::F64 : DataType::F32;
    return {TensorShape(neighbours, columns, rows), 1, is_exact ? exact_type : real_type};
}

TensorInfo PatchSearchProblem::indices_info() const
{
    return {TensorShape(neighbours, columns, rows), 1, DataType::U32};
}

PatchSearchProblem::Threshold PatchSearchProblem::threshold() const
{
    if (!info.max_distance)
    {
        return {std::numeric_limits<uint64_t>::max(), 0};
    }
    if (!is_data_type_float(distances_info().data_type()))
    {
        return {static_cast<uint64_t>(std::min(*info.max_distance, 0x1p63)), 0};
    }
    int exponent = 0;
    const auto rounded_down = static_cast<float>(std::floor(std::frexp(*info.max_distance, &exponent) * 0x1p24));
    uint32_t bits = 0;
    std::memcpy(&bits, &rounded_down, sizeof(bits));
    return {bits, std::isinf(rounded_down) ? 0 : exponent - 24};
}

Status validate_search_options(const PatchSearchInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_between("the patch width", info.patch_width, max_patch_width));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_between("the window width", info.window_width, max_window_width));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_between("the number of best matches", info.best.value_or(1), max_best));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.step == 0, "the step is 0; it must be at least 1");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(info.max_distance.value_or(0) >= 0),
                                    "the greatest distance is negative or NaN; it must be at least 0");
    return {};
}

Status validate_queries(const ITensorInfo &video, const PatchSearchInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_search_options(info));
    const size_t patch = info.patch_width;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(patch > std::min(video.dimension(0), video.dimension(1)),
                                    "the patch is " + size_text(patch, patch) + " but the frame is " +
                                        size_text(video.dimension(0), video.dimension(1)) +
                                        "; a patch must fit inside the frame");
    if (info.region)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_region(video, *info.region, patch));
    }

    const PatchSearchProblem problem(video, info);
    const uint64_t frames = info.best ? problem.slots : problem.reach;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(frames > max_slots, "one search covers " + to_string(frames) +
                                                            " frames; it may cover at most " + to_string(max_slots));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(uint64_t{problem.columns} * problem.neighbours > INT32_MAX,
                                    "the output is too large: a row of " + to_string(problem.columns) +
                                        " queries with " + to_string(problem.neighbours) +
                                        " neighbours each must have fewer than 2^31 matches");
    return {};
}

Status validate_patch_search(const PatchSearchOperands<ITensorInfo> &operands, const PatchSearchInfo &info,
                             bool keeps_scale)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_video(operands.video));
    const ITensorInfo &video = *operands.video;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(video.num_channels() > max_channels, "the video has " +
                                                                             to_string(video.num_channels()) +
                                                                             " channels; it must have 1 to 4");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_queries(video, info));

    PatchSearchProblem problem(video, info, operands.flow);
    problem.keeps_scale = keeps_scale;
    if (operands.flow != nullptr)
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_flow(*operands.flow, problem));
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(operands.positions == nullptr && operands.distances == nullptr &&
                                        operands.indices == nullptr,
                                    "every output is null; at least one is needed");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        operands.indices != nullptr && uint64_t{video.tensor_shape().total_size()} > UINT32_MAX,
        "the video is " + to_string(video.tensor_shape()) + "; linear indices need fewer than 2^32 pixels");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_output(operands.positions, problem.positions_info(), "the positions tensor"));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_output(operands.distances, problem.distances_info(), "the distances tensor"));
    return validate_output(operands.indices, problem.indices_info(), "the indices tensor");
}
} // namespace clstat_v1
} // namespace arm_compute
