#include "arm_compute/runtime/CL/functions/CLCameraStatistics.h"

#include "arm_compute/core/Helpers.h"
#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/core/CL/kernels/CLCameraKernel.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/core/NamedStatus.h"
#include "src/runtime/CL/Planned.h"
#include "src/runtime/CL/ReadBackPool.h"
#include "src/runtime/CL/SameContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLCameraStatistics";

std::string message(const char *cause)
{
    return name + (": " + std::string(cause));
}

struct Engine
{
    Engine(CLRuntimeContext *context, const CLCompileContext &compile_context, const ICLTensor *input,
           const ICLTensor *luma, const CameraProblem &problem)
        : tensors{{input, message("the input"), compile_context.context()},
                  {luma, message("the luma"), compile_context.context(), Use::Written}},
          kernel(compile_context, input, luma, problem),
          totals(CLMemory(context, problem.words, sizeof(int64_t)).cl_buffer()),
          read_backs(compile_context, problem.words)
    {
    }

    ReadBackPool::Read run(cl::CommandQueue &queue, const CameraProblem &problem)
    {
        check_ready_and_apart(tensors);
        clear_words(queue, totals, 0, problem.words);
        kernel.enqueue(queue, problem, totals);
        ReadBackPool::Read read = read_backs.enqueue(queue, totals);
        check_cl(queue.flush(), "submit a run of camera statistics");
        return read;
    }

    std::vector<ConfiguredTensor> tensors;
    CLCameraKernel kernel;
    cl::Buffer totals;
    ReadBackPool read_backs;
};

struct Run
{
    CameraResult wait() const
    {
        check_cl(read.event.wait(), "finish a run");
        return {problem, read.words};
    }

    std::shared_ptr<const CameraProblem> problem;
    ReadBackPool::Read read;
};
} // namespace

struct CLCameraStatistics::Impl
{
    void check_configured() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!engine.is_configured(), message("not configured; call configure() first"));
    }

    CLRuntimeContext *context;
    Planned<Engine> engine{};
    const ICLTensor *input{nullptr};
    std::shared_ptr<const CameraProblem> problem{};
    std::optional<Run> latest{};
};

CLCameraStatistics::CLCameraStatistics(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{context}))
{
}

CLCameraStatistics::CLCameraStatistics(CLCameraStatistics &&) noexcept = default;
CLCameraStatistics &CLCameraStatistics::operator=(CLCameraStatistics &&) noexcept = default;

CLCameraStatistics::~CLCameraStatistics()
{
    keep_if_exiting(_impl);
}

void CLCameraStatistics::configure(const ICLTensor *input, const CameraStatisticsInfo &info)
{
    configure(input, nullptr, info);
}

void CLCameraStatistics::configure(const ICLTensor *input, ICLTensor *luma, const CameraStatisticsInfo &info)
{
    configure(scheduler_of(_impl->context).compile_context(), input, luma, info);
}

void CLCameraStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *luma,
                                   const CameraStatisticsInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(luma), info));
    check_same_context(name, compile_context, _impl->context);
    if (luma != nullptr)
    {
        const DataType type = luma->info()->data_type() != DataType::UNKNOWN ? luma->info()->data_type() : DataType::U8;
        auto_init_if_empty(*luma->info(), pixels_of(*input->info(), info, type).tensor_shape(), 1, type);
    }
    auto problem = std::make_shared<const CameraProblem>(*input->info(), info);
    _impl->engine.configure(compile_context,
                            [context = _impl->context, input, luma, problem](const CLCompileContext &target)
                            { return std::make_unique<Engine>(context, target, input, luma, *problem); });
    _impl->input = input;
    _impl->problem = std::move(problem);
    _impl->latest.reset();
}

Status CLCameraStatistics::validate(const ITensorInfo *input, const CameraStatisticsInfo &info)
{
    return validate(input, nullptr, info);
}

Status CLCameraStatistics::validate(const ITensorInfo *input, const ITensorInfo *luma, const CameraStatisticsInfo &info)
{
    return named(name, validate_camera(input, luma, info));
}

void CLCameraStatistics::set_control(const CameraControl &control)
{
    _impl->check_configured();
    CameraStatisticsInfo info = _impl->problem->info;
    static_cast<CameraControl &>(info) = control;
    _impl->engine->tensors.front().check_unchanged();
    ARM_COMPUTE_ERROR_THROW_ON(validate(_impl->input->info(), info));
    _impl->problem = std::make_shared<const CameraProblem>(*_impl->input->info(), info);
}

void CLCameraStatistics::run()
{
    _impl->check_configured();
    _impl->latest.reset();
    _impl->engine.run(
        [this](Engine &engine) {
            _impl->latest = Run{_impl->problem, engine.run(scheduler_of(_impl->context).queue(), *_impl->problem)};
        });
}

CLAsyncResult<CameraResult> CLCameraStatistics::run_async()
{
    run();
    return {_impl->latest.value().read.event, [own = _impl->latest.value()]
            {
                return own.wait();
            }};
}

CameraResult CLCameraStatistics::result() const
{
    _impl->check_configured();
    ARM_COMPUTE_ERROR_ON_MSG(!_impl->latest,
                             message("there is no result; call run() before result(), and again if it throws"));
    return _impl->latest->wait();
}
} // namespace clstat_v1
} // namespace arm_compute
