#include "src/runtime/CL/regions/GroupedInputs.h"

#include "src/core/CL/Query.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_labelled(const char *function_name, const StatisticsInputInfos &infos, const CLRegions &regions,
                         const StatisticsRequest &request)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics(function_name, infos, request));
    const std::string prefix = std::string(function_name) + ": ";
    const ITensorInfo &input = *infos.input;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        input.dimension(0) != regions.width() || input.dimension(1) != regions.height(),
        prefix + "the labels are " + to_string(TensorShape(regions.width(), regions.height())) + " but the input is " +
            to_string(input.tensor_shape()) + "; their images must have the same size");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        request.info.region || request.info.tile_size || request.info.grid.columns * request.info.grid.rows != 1,
        prefix + "labels take neither a grid nor a rectangle; give the pixels to leave out the label -1");
    const uint64_t lanes = uint64_t{input.tensor_shape().total_size_upper(2)} * input.num_channels();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        lanes * std::max(regions.num_regions(), PreparedRegions::of(regions).grouping->pieces.size()) > INT32_MAX,
        prefix + "the regions of all channels and images must be fewer than 2^31; take a smaller batch");
    return {};
}

TensorInfo grouped_info(const ITensorInfo &info, const CLRegions &regions)
{
    TensorShape shape = info.tensor_shape();
    shape.set(0, std::max<size_t>(PreparedRegions::of(regions).grouping->labelled(), 1));
    shape.set(1, 1);
    return {shape, info.num_channels(), info.data_type()};
}

GroupedInputs::GroupedInputs(const std::string &function_name, CLRuntimeContext *context,
                             const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                             const CLRegions &regions)
{
    const PreparedRegions &prepared = PreparedRegions::of(regions);
    ARM_COMPUTE_ERROR_ON_MSG(query<CL_MEM_CONTEXT>(prepared.pixels, "query a buffer's context")() !=
                                 compile_context.context()(),
                             function_name + ": the regions belong to another OpenCL context than the function");
    const auto copy_of = [&](const ICLTensor *source, const char *role) -> const ICLTensor *
    {
        if (source == nullptr)
        {
            return nullptr;
        }
        Copy &copy = _copies.emplace_back(
            Copy{{source, function_name + ": " + role, compile_context.context()}, CLTensor(context)});
        copy.grouped.allocator()->init(grouped_info(*source->info(), regions));
        copy.grouped.allocator()->allocate();
        copy.kernel.configure(compile_context, CLRegroupKernel::Direction::Gather, source, &copy.grouped,
                              prepared.pixels, prepared.grouping->labelled());
        return &copy.grouped;
    };
    _tensors = {copy_of(inputs.input, "the input"), copy_of(inputs.second, "the second image"),
                copy_of(inputs.mask, "the mask")};
}

void GroupedInputs::gather(cl::CommandQueue &queue)
{
    for (const Copy &copy : _copies)
    {
        copy.source.check_ready();
    }
    for (Copy &copy : _copies)
    {
        copy.kernel.enqueue(queue);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
