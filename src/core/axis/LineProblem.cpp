#include "src/core/axis/LineProblem.h"

#include "arm_compute/core/TensorInfo.h"
#include "src/core/statistics/Levels.h"
#include "src/core/statistics/StatisticsRequest.h"

#include <algorithm>
#include <cstdint>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
int resolved(int axis, const ITensorInfo &input)
{
    return axis < 0 ? axis + static_cast<int>(input.num_dimensions()) : axis;
}

std::vector<size_t> sizes_other_than_one(const TensorShape &shape)
{
    std::vector<size_t> sizes;
    for (size_t i = 0; i < shape.num_dimensions(); ++i)
    {
        if (shape[i] != 1)
        {
            sizes.push_back(shape[i]);
        }
    }
    return sizes;
}

std::string describe(const TensorShape &shape, DataType type, size_t channels)
{
    return to_string(shape) + " " + string_from_data_type(type) + " with " + std::to_string(channels) +
           (channels == 1 ? " channel" : " channels");
}
} // namespace

LineProblem::LineProblem(const ITensorInfo &input, const ReductionAxes &axes, const ReductionScope &scope,
                         const std::optional<LineSegments> &cuts)
    : data_type(stored_type(input.data_type())), channels(input.num_channels()),
      region(scope.region.value_or(ImageRegion{0, 0, input.dimension(0), input.dimension(1)})),
      sizes{region.width, region.height, input.dimension(2), input.dimension(3)}, num_axes(axes.dimensions.size()),
      lines(channels), selection(scope.selection), segments(cuts), _rank(input.num_dimensions()),
      _keep_dims(axes.keep_dims)
{
    for (const int axis : axes.dimensions)
    {
        is_reduced.at(static_cast<size_t>(resolved(axis, input))) = true;
    }
    for (size_t i = 0; i < max_dimensions; ++i)
    {
        (is_reduced[i] ? length : lines) *= sizes[i];
    }
    if (segments)
    {
        lines *= segments->count;
        length = segments->length;
    }
}

bool LineProblem::is_float() const
{
    return is_data_type_float(data_type);
}

DataType LineProblem::real_type() const
{
    return data_type == DataType::F64 ? DataType::F64 : DataType::F32;
}

DataType LineProblem::result_type(const std::vector<const ITensorInfo *> &outputs) const
{
    const auto is_wide = [](const ITensorInfo *output)
    {
        return output != nullptr && output->data_type() == DataType::F64;
    };
    return !is_float() && std::any_of(outputs.begin(), outputs.end(), is_wide) ? DataType::F64 : real_type();
}

TensorShape LineProblem::output_shape(size_t copies) const
{
    if (segments)
    {
        TensorShape shape(segments->regions);
        for (size_t i = 2; i < _rank; ++i)
        {
            shape.set(i - 1, sizes[i]);
        }
        return shape.set(std::max<size_t>(_rank, 2) - 1, copies);
    }
    TensorShape shape(1);
    size_t next = 0;
    for (size_t i = 0; i < _rank; ++i)
    {
        if (_keep_dims || !is_reduced[i])
        {
            shape.set(next++, is_reduced[i] ? 1 : sizes[i]);
        }
    }
    return shape.set(next, copies);
}

TensorShape LineProblem::full_shape() const
{
    return {sizes[0], sizes[1], sizes[2], sizes[3]};
}

Status validate_lines(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                      const ReductionAxes &axes, const ReductionScope &scope, bool may_be_quantized)
{
    TensorInfo stored;
    if (may_be_quantized && input != nullptr && stored_type(input->data_type()) != input->data_type())
    {
        stored.init(input->tensor_shape(), input->num_channels(), stored_type(input->data_type()));
        input = &stored;
    }
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_statistics(function_name, {input, nullptr, mask}, make_request(Statistic::Count, scope)));

    const std::string prefix = std::string(function_name) + ": ";
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(axes.dimensions.empty(), prefix + "no axis is given; give at least one");
    std::array<bool, LineProblem::max_dimensions> is_taken{};
    for (const int axis : axes.dimensions)
    {
        const int dimension = resolved(axis, *input);
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(dimension < 0 || dimension > 3,
                                        prefix + "there is no axis " + std::to_string(axis) + " in an input of " +
                                            to_string(input->tensor_shape()) + "; an axis must be from -" +
                                            std::to_string(input->num_dimensions()) + " to 3");
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::exchange(is_taken.at(static_cast<size_t>(dimension)), true),
                                        prefix + "axis " + std::to_string(dimension) + " is given twice");
    }

    // In floating point, as an empty tensor's other sizes may overflow.
    const LineProblem problem(*input, axes, scope);
    double length = 1;
    auto lines = static_cast<double>(problem.channels);
    for (size_t i = 0; i < LineProblem::max_dimensions; ++i)
    {
        (is_taken[i] ? length : lines) *= static_cast<double>(problem.sizes[i]);
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        length > INT32_MAX || lines > INT32_MAX,
        prefix + "the input of " + to_string(input->tensor_shape()) +
            (length > INT32_MAX ? " has lines of 2^31 values or more" : " has 2^31 lines or more") +
            " along these axes; there must be fewer");
    return {};
}

Status validate_outputs(const char *function_name, const std::vector<OutputDemand> &outputs, size_t channels,
                        const std::vector<const ITensorInfo *> &inputs)
{
    std::vector<const ITensorInfo *> taken = inputs;
    for (const OutputDemand &output : outputs)
    {
        const ITensorInfo *info = output.info;
        if (info == nullptr)
        {
            continue;
        }
        const std::string subject = std::string(function_name) + ": " + output.name;
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            std::count(taken.begin(), taken.end(), info) != 0,
            subject + " is also the input, the mask or another output; give it a tensor of its own");
        taken.push_back(info);
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(
            info->num_dimensions() != 0 &&
                (sizes_other_than_one(info->tensor_shape()) != sizes_other_than_one(output.shape) ||
                 info->data_type() != output.type || info->num_channels() != channels),
            subject + " is " + describe(info->tensor_shape(), info->data_type(), info->num_channels()) +
                "; it must be " + describe(output.shape, output.type, channels));
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(taken.size() == inputs.size(),
                                    std::string(function_name) + ": there is no output; give at least one");
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute
