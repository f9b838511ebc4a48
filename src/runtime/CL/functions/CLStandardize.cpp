#include "arm_compute/runtime/CL/functions/CLStandardize.h"

#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/TensorInfo.h"
#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/core/CL/kernels/CLStandardizeKernel.h"
#include "src/runtime/CL/ConstantBuffer.h"
#include "src/runtime/CL/Planned.h"
#include "src/runtime/CL/Retargeting.h"
#include "src/runtime/CL/SameContext.h"
#include "src/runtime/CL/statistics/StatisticsPass.h"
#include "src/runtime/CL/TensorView.h"

#include <cmath>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLStandardize";

std::string message(const std::string &cause)
{
    return name + (": " + cause);
}

StatisticsRequest request_for(const StandardizeInfo &info)
{
    StatisticsRequest request = make_request(Statistic::Mean | Statistic::StdDev, info);
    request.info.region = info.region ? info.region : info.crop;
    return request;
}

/** @p output may have no shape yet. */
TensorInfo output_for(const ITensorInfo &input, const StandardizeProblem &problem, const ITensorInfo &output,
                      DataType type)
{
    if (problem.info.layout == FeatureLayout::NCHW || problem.is_network_shaped(output))
    {
        return {problem.shape_in(problem.info.layout), 1, type};
    }
    return {TensorShape(problem.crop.width, problem.crop.height, input.dimension(2), input.dimension(3)),
            problem.channels, type};
}

double of_channel(const std::vector<double> &given, size_t channel)
{
    return given[given.size() == 1 ? 0 : channel];
}

template <typename Kind>
cl::Buffer given_factors(const CLCompileContext &compile_context, const StandardizeInfo &info, size_t channels,
                         Kind (*factors_of)(double, double))
{
    std::vector<Kind> given;
    for (size_t channel = 0; channel < channels; ++channel)
    {
        const size_t place = info.swap_red_and_blue && channel % 2 == 0 ? 2 - channel : channel;
        given.push_back(factors_of(of_channel(info.mean, place), of_channel(info.stddev, place)));
    }
    return constant_buffer(compile_context, given);
}

Status validate_given(const StandardizeInfo &info, const ITensorInfo &input, size_t channels, bool has_mask)
{
    if (info.mean.empty() && info.stddev.empty())
    {
        return {};
    }
    for (const auto &[noun, given] : {std::pair{" means", &info.mean}, {" deviations", &info.stddev}})
    {
        ARM_COMPUTE_RETURN_ERROR_ON_MSG(given->size() != 1 && given->size() != channels,
                                        message("there are " + std::to_string(given->size()) + noun + " for " +
                                                std::to_string(channels) +
                                                " channel(s); give means and deviations, one for each or one for all"));
    }
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        has_mask || info.region || info.selection.valid_range || info.selection.ignored_value,
        message("a mask, a region or a selection chooses the pixels to measure, but the statistics are given"));
    for (size_t channel = 0; channel < channels; ++channel)
    {
        const double mean = of_channel(info.mean, channel);
        const double deviation = of_channel(info.stddev, channel);
        const auto fits = [&]
        {
            const device::Factors factors = CLStandardizeKernel::factors_of(mean, deviation);
            return std::isfinite(factors.centre) && std::isfinite(factors.inverse);
        };
        if (!(std::isfinite(mean) && std::isfinite(deviation) && deviation >= 0 &&
              (CLStandardizeKernel::is_wide(input.data_type()) || fits())))
        {
            std::ostringstream cause;
            cause << "a mean is " << mean << " and its deviation " << deviation
                  << "; both must be finite, the deviation must not be negative, and their ratio must fit F32 unless "
                     "the input is S32, U32 or F64";
            return Status(ErrorCode::RUNTIME_ERROR, message(cause.str()));
        }
    }
    return {};
}

/** @p output, with what the caller has left open filled in. */
TensorInfo completed(const ITensorInfo &output, const ITensorInfo &input, const StandardizeProblem &problem)
{
    const DataType type = output.data_type() == DataType::UNKNOWN ? DataType::F32 : output.data_type();
    TensorInfo info = output.num_dimensions() == 0 ? output_for(input, problem, output, type) : TensorInfo(output);
    info.set_quantization_info(output.quantization_info());
    return info;
}

bool has_adjacent_channels(const ITensorInfo &shaped)
{
    return shaped.dimension(0) == 1 || shaped.strides_in_bytes()[0] == shaped.element_size();
}

Status validate_layout(const ITensorInfo *input, const StandardizeInfo &info)
{
    if (!with_layout_of(*input, info).input_layout)
    {
        return {};
    }
    const StandardizeProblem problem(*input, info);
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        input->num_channels() != 1 || problem.channels < 1 || problem.channels > 4 || input->num_dimensions() > 4,
        message(
            "the input is " + to_string(input->tensor_shape()) + " with " + std::to_string(input->num_channels()) +
            " channel(s); with this input_layout it must have 1, at most 4 dimensions, and 1 to 4 along dimension " +
            (problem.is_planar ? "2" : "0")));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(problem.has_channels_first && !has_adjacent_channels(*input),
                                    message("the input's channels must be adjacent along dimension 0"));
    return {};
}

Status validate_crop(const ITensorInfo &images, const StandardizeProblem &problem)
{
    StatisticsRequest request;
    request.info.region = problem.info.crop;
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics("CLStandardize's crop", {&images}, request));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(problem.info.crop && problem.crop.width * problem.crop.height == 0,
                                    message("the crop must have pixels"));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(problem.info.swap_red_and_blue && problem.channels < 3,
                                    message("the input has " + std::to_string(problem.channels) +
                                            " channel(s); swapping red and blue needs 3 or 4"));
    return {};
}

Status validate_output(const ITensorInfo &input, const ITensorInfo &output, const StandardizeProblem &problem)
{
    const DataType type = output.data_type();
    const bool is_quantized = type == DataType::QASYMM8 || type == DataType::QASYMM8_SIGNED;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(problem.is_network_shaped(output) && !has_adjacent_channels(output),
                                    message("the output's channels must be adjacent along dimension 0"));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        type != DataType::F32 && type != DataType::F16 && !is_quantized,
        message("the output is " + string_from_data_type(type) + "; it must be F32, F16, QASYMM8 or QASYMM8_SIGNED"));
    const float scale = output.quantization_info().uniform().scale;
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        is_quantized && !(scale > 0 && std::isnormal(scale)),
        message("a " + string_from_data_type(type) + " output needs a QuantizationInfo with a scale above 0"));
    const TensorInfo wanted = output_for(input, problem, output, type);
    const auto describe = [](const ITensorInfo &info)
    {
        return to_string(info.tensor_shape()) + " with " + std::to_string(info.num_channels()) + " channel(s)";
    };
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        output.tensor_shape() != wanted.tensor_shape() || output.num_channels() != wanted.num_channels(),
        message("the output is " + describe(output) + " but must be " + describe(wanted) + " in this layout"));
    return {};
}

struct Configuration
{
    Configuration(CLRuntimeContext *context, const CLCompileContext &compile_context, const ICLTensor *given,
                  const ICLTensor *mask, const ICLTensor *output, const StandardizeInfo &info)
        : problem(*given->info(), info), view(given, problem.images_in(*given->info()))
    {
        const ICLTensor *const input = problem.has_channels_first ? &view : given;
        const StatisticsInputs inputs{input, nullptr, mask};
        std::optional<StatisticsProblem> measured;
        cl::Buffer factors;
        const bool is_wide = CLStandardizeKernel::is_wide(input->info()->data_type());
        const size_t channels = problem.channels;
        if (info.mean.empty())
        {
            measured.emplace(infos_of(inputs), request_for(info));
            pass.emplace(name, context, compile_context, inputs, request_for(info),
                         default_statistics_tuning(compile_context.description()));
            const size_t bytes = is_wide ? sizeof(device::WideFactors) : sizeof(device::Factors);
            factors = CLMemory(context, measured->images * measured->channels, bytes).cl_buffer();
        }
        else
        {
            factors = is_wide ? given_factors(compile_context, info, channels, CLStandardizeKernel::wide_factors_of)
                              : given_factors(compile_context, info, channels, CLStandardizeKernel::factors_of);
        }
        kernel.configure(compile_context, input, output, problem, factors, measured);
        tensors = {{given, message("the input"), compile_context.context()},
                   {mask, message("the mask"), compile_context.context()},
                   {output, message("the output"), compile_context.context(), Use::Written}};
    }

    void retarget(const StandardizeInfo &info)
    {
        const ITensorInfo *const input = tensors[0].get()->info();
        const ITensorInfo *const mask = info_of(tensors[1].get());
        tensors[0].check_unchanged();
        ARM_COMPUTE_ERROR_THROW_ON(CLStandardize::validate(input, mask, tensors[2].get()->info(), info));
        const StandardizeProblem next(*input, info);
        if (pass)
        {
            const TensorInfo images = next.images_in(*input);
            const StatisticsProblem measured({&images, nullptr, mask}, request_for(info));
            check_same_plan(name, StatisticsProblem({&images, nullptr, mask}, request_for(problem.info)), measured);
            pass->retarget(measured);
        }
        kernel.set_crop(next.crop);
        problem = next;
    }

    void run(CLScheduler &scheduler)
    {
        check_ready_and_apart(tensors);
        if (problem.has_channels_first)
        {
            // It may have been padded since.
            *view.info() = problem.images_in(*tensors.front().get()->info());
        }
        if (pass)
        {
            // Nobody here learns whether the last pass failed on the device, and left the records unclear.
            pass->forget_state();
            kernel.derive_factors(scheduler.queue(), pass->buffer(), pass->enqueue(scheduler.queue()));
        }
        scheduler.enqueue(kernel);
    }

    StandardizeProblem problem;
    TensorView view;
    std::vector<ConfiguredTensor> tensors; // the input, the mask and the output
    std::optional<StatisticsPass> pass;
    CLStandardizeKernel kernel;
};
} // namespace

struct CLStandardize::Impl
{
    template <typename Change>
    void change_info(const Change &change)
    {
        check_retargetable(name, info != nullptr);
        StandardizeInfo next = *info;
        change(next);
        configuration->retarget(next);
        *info = next;
    }

    CLRuntimeContext *context;
    Planned<Configuration> configuration{};
    std::shared_ptr<StandardizeInfo> info{};
};

CLStandardize::CLStandardize(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLStandardize::CLStandardize(CLStandardize &&) noexcept = default;
CLStandardize &CLStandardize::operator=(CLStandardize &&) noexcept = default;
CLStandardize::~CLStandardize() = default;

void CLStandardize::configure(const ICLTensor *input, ICLTensor *output, const StandardizeInfo &info)
{
    configure(input, nullptr, output, info);
}

void CLStandardize::configure(const ICLTensor *input, const ICLTensor *mask, ICLTensor *output,
                              const StandardizeInfo &info)
{
    configure(scheduler_of(_impl->context).compile_context(), input, mask, output, info);
}

void CLStandardize::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                              ICLTensor *output, const StandardizeInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mask), info_of(output), info));
    check_same_context(name, compile_context, _impl->context);
    const TensorInfo whole = completed(*output->info(), *input->info(), StandardizeProblem(*input->info(), info));
    auto_init_if_empty(*output->info(), whole.tensor_shape(), whole.num_channels(), whole.data_type(),
                       whole.quantization_info());

    const auto current = std::make_shared<StandardizeInfo>(info);
    _impl->configuration.configure(
        compile_context,
        [context = _impl->context, input, mask, output, current](const CLCompileContext &target, HeldFrames &frames)
        {
            return std::make_unique<Configuration>(context, target, frames.input(input), frames.input(mask),
                                                   frames.output(output), *current);
        });
    _impl->info = current;
}

Status CLStandardize::validate(const ITensorInfo *input, const ITensorInfo *output, const StandardizeInfo &info)
{
    return validate(input, nullptr, output, info);
}

Status CLStandardize::validate(const ITensorInfo *input, const ITensorInfo *mask, const ITensorInfo *output,
                               const StandardizeInfo &info)
{
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input == nullptr, message("the input is null"));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_layout(input, info));
    const StandardizeProblem problem(*input, info);
    const TensorInfo images = problem.images_in(*input);
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_statistics(name, {&images, nullptr, mask}, make_request(Statistic::Mean, info)));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_crop(images, problem));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(uint64_t{images.tensor_shape().total_size_lower(2)} > INT32_MAX ||
                                        uint64_t{problem.images} * problem.channels > INT32_MAX,
                                    message("the input is " + to_string(input->tensor_shape()) +
                                            "; an image's pixels, and all images' channels, must be fewer than 2^31"));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_given(info, *input, problem.channels, mask != nullptr));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output == nullptr, message("the output is null"));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(output == input || output == mask, message("the output needs a tensor of its own"));
    return validate_output(*input, completed(*output, *input, problem), problem);
}

void CLStandardize::set_selection(const Selection &selection)
{
    _impl->change_info([&](StandardizeInfo &info) { info.selection = selection; });
}

void CLStandardize::set_region(const ImageRegion &region)
{
    _impl->change_info([&](StandardizeInfo &info) { info.region = region; });
}

void CLStandardize::set_crop(const ImageRegion &crop)
{
    _impl->change_info([&](StandardizeInfo &info) { info.crop = crop; });
}

void CLStandardize::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->configuration.is_configured(),
                             message("not configured; call configure() before run()"));
    _impl->configuration.run([this](Configuration &configuration) { configuration.run(scheduler_of(_impl->context)); });
}
} // namespace clstat_v1
} // namespace arm_compute
