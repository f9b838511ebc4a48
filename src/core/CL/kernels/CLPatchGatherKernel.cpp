#include "src/core/CL/kernels/CLPatchGatherKernel.h"

#include "src/core/CL/cl_kernels/shared/patch_matches.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/core/statistics/ElementOrder.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Copying a value costs about as much as this many pixel differences.
constexpr uint64_t work_per_value = 16;

cl_ulong fill_bits(DataType type, double value)
{
    if (!is_data_type_float(type))
    {
        return static_cast<cl_ulong>(static_cast<int64_t>(value));
    }
    return bits_of_real(value, type);
}
} // namespace

Status CLPatchGatherKernel::validate(const ITensorInfo *video, const ITensorInfo *positions,
                                     const ITensorInfo *features, const PatchGatherInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_video(video));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_queries(*video, info.search));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(positions == nullptr || features == nullptr,
                                    "the positions or the features tensor is null; both are needed");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(positions->num_dimensions() == 0,
                                    "the positions tensor has no shape yet; configure the search first");
    const PatchSearchProblem problem(*video, info.search);
    const Status alike = validate_output(positions, problem.positions_info(), "the positions tensor");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!alike, alike.error_description() + " for a video of " +
                                                to_string(video->tensor_shape()) +
                                                "; its frames must have the size of those that were searched");

    const double patch = info.patch_width;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(info.patch_width == 0, "the width to gather is 0; it must be at least 1");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(patch * patch * problem.neighbours * problem.columns * problem.channels > INT32_MAX,
                                    "the output is too large: with patches of width " +
                                        std::to_string(info.patch_width) +
                                        ", a row of queries has 2^31 features or more");
    const DataType type = video->data_type();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!is_data_type_float(type) && !order_of_value(type, info.fill_value),
                                    "the fill value is " + std::to_string(info.fill_value) + ", which " +
                                        string_from_data_type(type) + " cannot hold");
    return validate_output(features, features_info(*video, info), "the features tensor");
}

TensorInfo CLPatchGatherKernel::features_info(const ITensorInfo &video, const PatchGatherInfo &info)
{
    const PatchSearchProblem problem(video, info.search);
    const size_t features = problem.neighbours * info.patch_width * info.patch_width * problem.channels;
    return {info.layout == FeatureLayout::NHWC ? TensorShape(features, problem.columns, problem.rows)
                                               : TensorShape(problem.columns, problem.rows, features),
            1, video.data_type()};
}

void CLPatchGatherKernel::configure(const CLCompileContext &compile_context, const ICLTensor *video,
                                    const ICLTensor *positions, ICLTensor *features, const PatchGatherInfo &info)
{
    const cl::Context &context = compile_context.context();
    _tensors = {{video, "CLPatchGather: the video", context},
                {positions, "CLPatchGather: the positions tensor", context},
                {features, "CLPatchGather: the features tensor", context, Use::Written}};
    _info = info;
    _launch_values = default_patch_search_tuning(compile_context.description()).launch_work / work_per_value;
    CLBuildOptions options;
    add_element_options(options, video->info()->data_type());
    _gather = GroupedKernel(compile_context, kernels::gather_patches, options, 128);
    _kernel = _gather.get();

    Window rows;
    rows.set(Window::DimY, Window::Dimension(0, static_cast<int>(positions->info()->dimension(2))));
    configure_internal(rows);
}

void CLPatchGatherKernel::set_frames(const FrameSpan &held)
{
    _held = held;
}

void CLPatchGatherKernel::run(const Window &window, cl::CommandQueue &queue)
{
    check_ready_and_apart(_tensors);
    const ICLTensor *video = _tensors[0].get();
    const ICLTensor *positions = _tensors[1].get();
    const ICLTensor *features = _tensors[2].get();

    const cl_uint patch = _info->patch_width;
    const double margin = std::floor((static_cast<double>(_info->search.patch_width) - patch) / 2);
    device::GatherJob gather{layout_of(positions),
                             layout_of(features),
                             fill_bits(video->info()->data_type(), _info->fill_value),
                             static_cast<cl_uint>(positions->info()->dimension(1)),
                             static_cast<cl_uint>(positions->info()->dimension(0)) * patch * patch,
                             patch,
                             static_cast<cl_int>(margin),
                             0,
                             _info->layout == FeatureLayout::NCHW ? 1 : 0};
    if (device::Layout &to = gather.features; _info->layout == FeatureLayout::NCHW)
    {
        to = {to.offset, to.stride_z, to.stride_x, to.stride_y, 0, to.end};
    }

    const size_t items = size_t{gather.columns} * gather.pixels;
    const auto band = static_cast<cl_uint>(
        std::clamp<uint64_t>(_launch_values / (items * video->info()->num_channels()), 1, UINT16_MAX));
    const auto end = static_cast<cl_uint>(window.y().end());
    for (gather.first_row = window.y().start(); gather.first_row < end; gather.first_row += band)
    {
        _gather.enqueue(queue, {items, std::min(band, end - gather.first_row), 1}, gather, video_of(video, _held),
                        video->cl_buffer(), positions->cl_buffer(), features->cl_buffer());
    }
}
} // namespace clstat_v1
} // namespace arm_compute
