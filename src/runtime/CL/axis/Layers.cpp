#include "src/runtime/CL/axis/Layers.h"

#include "arm_compute/core/Utils.h"
#include "src/runtime/CL/axis/SummaryEngine.h"

#include <cmath>
#include <cstdlib>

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

LineSummary summary_for(ReductionOperation operation, const ITensorInfo &input, const ITensorInfo &output)
{
    LineSummary summary{LineSummary::Output::Reduction};
    summary.squares = operation == ReductionOperation::SUM_SQUARE;
    summary.is_norm = summary.squares;
    summary.product = operation == ReductionOperation::PROD;
    summary.extrema =
        gives_index(operation) || operation == ReductionOperation::MIN || operation == ReductionOperation::MAX;
    summary.index_bytes = gives_index(operation) ? data_size_from_type(output.data_type()) : 0;
    summary.is_quantized = is_quantized(input);
    return summary;
}

device::LineQuantization line_quantization_of(const ITensorInfo &tensor, const ITensorInfo &input)
{
    const UniformQuantizationInfo quantization = quantization_of(tensor, input);
    return {quantization.scale, static_cast<float>(quantization.offset)};
}

std::unique_ptr<LineEngine> make_reduction(const LineSetting &setting, const ICLTensor *input, ICLTensor *output,
                                           const ReductionAxes &axes, ReductionOperation operation)
{
    const ITensorInfo &source = *input->info();
    const LineProblem problem(source, axes, {});
    const LineTensors tensors = adopt_outputs(input, nullptr, {{device::REDUCTION_RESULT, output}},
                                              {demand_of(problem, source, output->info(), operation)});

    auto engine =
        std::make_unique<SummaryEngine>(setting, problem, tensors, summary_for(operation, source, *output->info()));
    device::LineReductionParameters &parameters = engine->parameters().reduction;
    parameters.input = line_quantization_of(source, source);
    parameters.output = line_quantization_of(*output->info(), source);
    parameters.takes_mean = operation == ReductionOperation::MEAN_SUM ? 1 : 0;
    parameters.takes_maximum =
        operation == ReductionOperation::MAX || operation == ReductionOperation::ARG_IDX_MAX ? 1 : 0;
    return engine;
}

std::unique_ptr<LineEngine> make_normalisation(const LineSetting &setting, const ICLTensor *input, ICLTensor *output,
                                               int axis, Normalisation kind, float epsilon)
{
    const ITensorInfo &source = *input->info();
    const LineTensors tensors =
        adopt_outputs(input, nullptr, {{NumberedOutput::full, output}},
                      {{"the output", output->info(), source.data_type(), source.tensor_shape()}});

    LineSummary summary{LineSummary::Output::Normalised};
    summary.squares = true;
    summary.is_norm = kind == Normalisation::L2;
    auto engine = std::make_unique<SummaryEngine>(setting, LineProblem(source, {axis}, {}), tensors, summary);
    engine->set_epsilon(epsilon);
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
