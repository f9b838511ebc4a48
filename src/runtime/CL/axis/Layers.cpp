#include "src/runtime/CL/axis/Layers.h"

#include "arm_compute/core/Utils.h"
#include "src/runtime/CL/axis/SummaryEngine.h"

#include <cmath>
#include <cstdlib>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
bool is_quantized(const ITensorInfo &info)
{
    return info.data_type() == DataType::QASYMM8 || info.data_type() == DataType::QASYMM8_SIGNED;
}

bool gives_index(ReductionOperation operation)
{
    return operation == ReductionOperation::ARG_IDX_MIN || operation == ReductionOperation::ARG_IDX_MAX;
}

OutputDemand demand_of(const LineProblem &problem, const ITensorInfo &input, const ITensorInfo *output,
                       ReductionOperation operation)
{
    const DataType given = output != nullptr ? output->data_type() : DataType::UNKNOWN;
    const DataType index = given == DataType::U32 || given == DataType::S64 ? given : DataType::S32;
    return {"the output", output, gives_index(operation) ? index : input.data_type(), problem.output_shape()};
}

/** An output without a quantization of its own has the input's. */
UniformQuantizationInfo quantization_of(const ITensorInfo &tensor, const ITensorInfo &input)
{
    return (tensor.quantization_info().empty() ? input : tensor).quantization_info().uniform();
}

Status validate_quantization(const char *function_name, const char *subject,
                             const UniformQuantizationInfo &quantization)
{
    constexpr int max_offset = 1 << 14;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        !(quantization.scale > 0 && std::isnormal(quantization.scale)) || quantization.offset < -max_offset ||
            quantization.offset > max_offset,
        std::string(function_name) + ": " + subject + " is quantized with scale " + std::to_string(quantization.scale) +
            " and offset " + std::to_string(quantization.offset) +
            "; it needs a QuantizationInfo with a positive scale and an offset within " + std::to_string(max_offset));
    return {};
}

std::vector<std::string> features_of(ReductionOperation operation)
{
    switch (operation)
    {
        case ReductionOperation::SUM:
        case ReductionOperation::MEAN_SUM:
            return {"-DREDUCTION"};
        case ReductionOperation::PROD:
            return {"-DREDUCTION", "-DPRODUCT"};
        case ReductionOperation::SUM_SQUARE:
            return {"-DREDUCTION", "-DSQUARES", "-DNORM"};
        default:
            return {"-DREDUCTION", "-DEXTREMA"};
    }
}

std::unique_ptr<LineEngine> make_reduction(const LineSetting &setting, const ICLTensor *input, ICLTensor *output,
                                           const ReductionAxes &axes, ReductionOperation operation)
{
    const ITensorInfo &source = *input->info();
    const LineProblem problem(source, axes, {});
    const LineTensors tensors =
        adopt_outputs(input, nullptr, {output}, {demand_of(problem, source, output->info(), operation)});

    std::vector<std::string> features = features_of(operation);
    if (output->info()->data_type() == DataType::S64)
    {
        features.emplace_back("-DLONG_INDEX");
    }
    if (is_quantized(source))
    {
        features.emplace_back("-DQUANTIZED");
    }
    auto engine = std::make_unique<SummaryEngine>(setting, problem, tensors, features);
    size_t parameter = 0;
    for (const ITensorInfo *tensor : {input->info(), output->info()})
    {
        engine->walk().set_real_parameter(parameter++, quantization_of(*tensor, source).scale);
        engine->walk().set_real_parameter(parameter++, quantization_of(*tensor, source).offset);
    }
    engine->walk().set_parameter(parameter, static_cast<uint64_t>(operation));
    return engine;
}

std::unique_ptr<LineEngine> make_normalisation(const LineSetting &setting, const ICLTensor *input, ICLTensor *output,
                                               int axis, Normalisation kind, float epsilon)
{
    const ITensorInfo &source = *input->info();
    LineTensors tensors = adopt_outputs(input, nullptr, {output},
                                        {{"the output", output->info(), source.data_type(), source.tensor_shape()}});
    std::swap(tensors.outputs[0], tensors.full_output);

    std::vector<std::string> features{"-DSQUARES"};
    if (kind == Normalisation::L2)
    {
        features.emplace_back("-DNORM");
    }
    auto engine = std::make_unique<SummaryEngine>(setting, LineProblem(source, {axis}, {}), tensors, features);
    engine->walk().set_real_parameter(0, std::sqrt(double{epsilon}));
    return engine;
}
} // namespace

Status validate_reduction(const char *function_name, const ITensorInfo *input, const ITensorInfo *output,
                          const ReductionAxes &axes, ReductionOperation operation)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_lines(function_name, input, nullptr, axes, {}, true));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(operation < ReductionOperation::ARG_IDX_MAX || operation > ReductionOperation::MAX,
                                    std::string(function_name) + ": there is no such ReductionOperation");
    const LineProblem problem(*input, axes, {});
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(problem.length == 0,
                                    std::string(function_name) + ": the input of " + to_string(input->tensor_shape()) +
                                        " has no value along the axis; CLAxisStatistics takes such lines");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_outputs(function_name, {demand_of(problem, *input, output, operation)},
                                                 input->num_channels(), {input}));
    if (is_quantized(*input) && !gives_index(operation))
    {
        ARM_COMPUTE_RETURN_ON_ERROR(validate_quantization(function_name, "the input", quantization_of(*input, *input)));
        return validate_quantization(function_name, "the output", quantization_of(*output, *input));
    }
    return {};
}

void configure_reduction(LineFunction &function, const CLCompileContext &compile_context, const ICLTensor *input,
                         ICLTensor *output, const ReductionAxes &axes, ReductionOperation operation)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_reduction(function.name(), info_of(input), info_of(output), axes, operation));
    function.configure(compile_context,
                       [=](const LineSetting &setting, HeldFrames &frames)
                       {
                           return make_reduction(setting, frames.nonempty_input(input, setting.function_name),
                                                 frames.output(output, axes), frames.axes(axes), operation);
                       });
}

Status validate_normalisation(const char *function_name, const ITensorInfo *input, const ITensorInfo *output, int axis,
                              float epsilon)
{
    const std::string prefix = std::string(function_name) + ": ";
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        input != nullptr && input->data_type() != DataType::UNKNOWN && !is_data_type_float(input->data_type()),
        prefix + "the input is " + string_from_data_type(input->data_type()) + "; it must be F16, F32 or F64");
    ARM_COMPUTE_RETURN_ON_ERROR(validate_lines(function_name, input, nullptr, {axis}, {}));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(!(epsilon >= 0 && std::isfinite(epsilon)), prefix + "epsilon is " +
                                                                                   std::to_string(epsilon) +
                                                                                   "; it must be a number, 0 or more");
    return validate_outputs(function_name, {{"the output", output, input->data_type(), input->tensor_shape()}},
                            input->num_channels(), {});
}

void configure_normalisation(LineFunction &function, const CLCompileContext &compile_context, const ICLTensor *input,
                             ICLTensor *output, int axis, Normalisation kind, float epsilon)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_normalisation(function.name(), info_of(input), info_of(output), axis, epsilon));
    function.configure(
        compile_context,
        [=](const LineSetting &setting, HeldFrames &frames)
        { return make_normalisation(setting, frames.input(input), frames.output(output), axis, kind, epsilon); },
        {input, output});
}
} // namespace clstat_v1
} // namespace arm_compute
