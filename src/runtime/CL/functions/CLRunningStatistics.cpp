#include "arm_compute/runtime/CL/functions/CLRunningStatistics.h"

#include "arm_compute/core/Helpers.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/cl_kernels/shared/running.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/core/NamedStatus.h"
#include "src/runtime/CL/functions/PixelFunction.h"

#include <cmath>
#include <sstream>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLRunningStatistics";

std::string message(const std::string &cause)
{
    return name + (": " + cause);
}

Status validate_info(const RunningStatisticsInfo &info)
{
    const double least = info.least_deviation.value_or(0);
    if (info.rate >= 0 && info.rate <= 1 && info.threshold >= 0 && least >= 0 && std::isfinite(info.threshold + least))
    {
        return {};
    }
    std::ostringstream cause;
    cause << "the rate is " << info.rate << ", the threshold " << info.threshold << " and the least deviation " << least
          << "; the first must be from 0 to 1, and the others finite and not negative";
    return Status(ErrorCode::RUNTIME_ERROR, message(cause.str()));
}

struct Images
{
    const ICLTensor *input;
    const ICLTensor *mean;
    const ICLTensor *variance;
    const ICLTensor *foreground;
};

class Engine
{
public:
    Engine(const CLCompileContext &compile_context, const Images &images)
        : _images(images), _tensors{{images.input, message("the input"), compile_context.context()},
                                    {images.mean, message("the mean"), compile_context.context(), Use::Written},
                                    {images.variance, message("the variance"), compile_context.context(), Use::Written},
                                    {images.foreground, message("the foreground"), compile_context.context(),
                                     Use::Written}},
          _item_pixels(is_cpu(compile_context) ? 4096 : 8), _spacing(is_cpu(compile_context) ? 1 : 32)
    {
        CLBuildOptions options;
        add_element_options(options, images.input->info()->data_type());
        options.add_option(define("CHANNELS", images.input->info()->num_channels()));
        options.add_option(define("PIXELS", _item_pixels));
        options.add_option_if(images.foreground != nullptr, "-DFOREGROUND");
        options.add_option(define("SPACING", _spacing));
        _kernel = GroupedKernel(compile_context, kernels::running_statistics, options, _spacing, _spacing == 1 ? 1 : 8);
    }

    void enqueue(cl::CommandQueue &queue, const RunningStatisticsInfo &info, uint64_t frames_before)
    {
        check_ready_and_apart(_tensors);
        const ITensorInfo &frame = *_images.input->info();
        const double least = info.least_deviation.value_or(is_data_type_float(frame.data_type()) ? 0 : 1);
        const device::RunningJob job{
            layout_of(_images.input),
            layout_of(_images.mean),
            layout_of(_images.variance),
            layout_of(_images.foreground),
            static_cast<uint32_t>(frame.dimension(0)),
            static_cast<uint32_t>(frame.dimension(1)),
            static_cast<float>(std::max(info.rate, 1 / static_cast<double>(frames_before + 1))),
            static_cast<float>(info.threshold * info.threshold),
            static_cast<float>(least * least),
            frames_before >= info.warm_up ? 1U : 0U,
            frames_before == 0 ? 1U : 0U,
            info.marked};
        _kernel.enqueue(queue,
                        {divide_up(frame.dimension(0), _item_pixels * _spacing) * _spacing, frame.dimension(1), 1}, job,
                        _images.input->cl_buffer(), _images.mean->cl_buffer(), _images.variance->cl_buffer(),
                        _images.foreground != nullptr ? _images.foreground->cl_buffer() : cl::Buffer());
    }

private:
    Images _images;
    std::vector<ConfiguredTensor> _tensors;
    size_t _item_pixels;
    size_t _spacing;
    GroupedKernel _kernel;
};
} // namespace

struct CLRunningStatistics::Impl
{
    CLRuntimeContext *context;
    Planned<Engine> engine{};
    RunningStatisticsInfo info{};
    uint64_t frames{0};
};

CLRunningStatistics::CLRunningStatistics(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLRunningStatistics::CLRunningStatistics(CLRunningStatistics &&) noexcept = default;
CLRunningStatistics &CLRunningStatistics::operator=(CLRunningStatistics &&) noexcept = default;
CLRunningStatistics::~CLRunningStatistics() = default;

void CLRunningStatistics::configure(const ICLTensor *input, ICLTensor *mean, ICLTensor *variance, ICLTensor *foreground,
                                    const RunningStatisticsInfo &info)
{
    configure(scheduler_of(_impl->context).compile_context(), input, mean, variance, foreground, info);
}

void CLRunningStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *mean,
                                    ICLTensor *variance, ICLTensor *foreground, const RunningStatisticsInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mean), info_of(variance), info_of(foreground), info));
    check_same_context(name, compile_context, _impl->context);
    const ITensorInfo &frame = *input->info();
    auto_init_if_empty(*mean->info(), frame.tensor_shape(), frame.num_channels(), DataType::F32);
    auto_init_if_empty(*variance->info(), frame.tensor_shape(), frame.num_channels(), DataType::F32);
    if (foreground != nullptr)
    {
        auto_init_if_empty(*foreground->info(), frame.tensor_shape(), 1, DataType::U8);
    }
    const Images images{input, mean, variance, foreground};
    _impl->engine.configure(compile_context,
                            [images](const CLCompileContext &target, HeldFrames & /*frames*/)
                            { return std::make_unique<Engine>(target, images); },
                            {mean, mean});
    _impl->info = info;
    reset();
}

Status CLRunningStatistics::validate(const ITensorInfo *input, const ITensorInfo *mean, const ITensorInfo *variance,
                                     const ITensorInfo *foreground, const RunningStatisticsInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_statistics(name, {input}, {}));
    const DataType type = input->data_type();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        data_size_from_type(type) > 2 && type != DataType::F32,
        message("the input is " + string_from_data_type(type) + ", which an F32 mean cannot hold"));
    const TensorShape &shape = input->tensor_shape();
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        shape.total_size() == 0 || shape.total_size_upper(2) != 1 || std::max(shape[0], shape[1]) > INT32_MAX,
        message("the input is " + to_string(shape) + "; it must be one image, with sides from 1 to 2^31 - 1"));
    ARM_COMPUTE_RETURN_ON_ERROR(
        named(name, validate_output("mean", mean, shape, DataType::F32, input->num_channels())));
    ARM_COMPUTE_RETURN_ON_ERROR(
        named(name, validate_output("variance", variance, shape, DataType::F32, input->num_channels())));
    ARM_COMPUTE_RETURN_ON_ERROR(foreground != nullptr
                                    ? named(name, validate_output("foreground", foreground, shape, DataType::U8, 1))
                                    : Status());
    return validate_info(info);
}

void CLRunningStatistics::set_info(const RunningStatisticsInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_info(info));
    _impl->info = info;
}

void CLRunningStatistics::reset()
{
    _impl->frames = 0;
}

uint64_t CLRunningStatistics::num_frames() const
{
    return _impl->frames;
}

void CLRunningStatistics::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->engine.is_configured(), message("not configured; call configure() before run()"));
    cl::CommandQueue &queue = scheduler_of(_impl->context).queue();
    _impl->engine.run([&](Engine &engine) { engine.enqueue(queue, _impl->info, _impl->frames); });
    ++_impl->frames;
    check_cl(queue.flush(), "submit a run");
}
} // namespace clstat_v1
} // namespace arm_compute
