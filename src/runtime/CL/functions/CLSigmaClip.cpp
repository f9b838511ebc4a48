#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"

#include "arm_compute/core/Helpers.h"
#include "src/runtime/CL/axis/LineClipping.h"
#include "src/runtime/CL/order/SigmaClipEngine.h"
#include "src/runtime/CL/order/WholeOrLines.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLSigmaClip";
} // namespace

struct CLSigmaClip::Impl : WholeOrLines<SigmaClipEngine>
{
    using WholeOrLines::WholeOrLines;
};

CLSigmaClip::CLSigmaClip(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLSigmaClip::CLSigmaClip(CLSigmaClip &&) noexcept = default;
CLSigmaClip &CLSigmaClip::operator=(CLSigmaClip &&) noexcept = default;
CLSigmaClip::~CLSigmaClip() = default;

void CLSigmaClip::configure(const ICLTensor *input, const SigmaClipInfo &info)
{
    configure(input, nullptr, nullptr, info);
}

void CLSigmaClip::configure(const ICLTensor *input, const ICLTensor *mask, const SigmaClipInfo &info)
{
    configure(input, mask, nullptr, info);
}

void CLSigmaClip::configure(const ICLTensor *input, const ICLTensor *mask, ICLTensor *rejected,
                            const SigmaClipInfo &info)
{
    configure(_impl->whole.default_compile_context(), input, mask, rejected, info);
}

void CLSigmaClip::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                            ICLTensor *rejected, const SigmaClipInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mask), info_of(rejected), info));
    if (rejected != nullptr)
    {
        auto_init_if_empty(*rejected->info(), input->info()->tensor_shape(), input->info()->num_channels(),
                           DataType::U8);
    }
    _impl->whole.configure(compile_context, StatisticsInputs{input, nullptr, mask}, rejected, info,
                           default_counting_tuning(compile_context.description()));
    _impl->lines.reset();
}

Status CLSigmaClip::validate(const ITensorInfo *input, const SigmaClipInfo &info)
{
    return validate(input, nullptr, nullptr, info);
}

Status CLSigmaClip::validate(const ITensorInfo *input, const ITensorInfo *mask, const SigmaClipInfo &info)
{
    return validate(input, mask, nullptr, info);
}

Status CLSigmaClip::validate(const ITensorInfo *input, const ITensorInfo *mask, const ITensorInfo *rejected,
                             const SigmaClipInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_statistics(name, {input, nullptr, mask}, make_request(Statistic::Count, info)));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_clipping(name, info));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(rejected != nullptr && rejected == mask,
                                    std::string(name) + ": the output for rejected values is the mask, which is never "
                                                        "changed; give it a tensor of its own");
    return validate_rejected(name, *input, rejected);
}

void CLSigmaClip::configure(const ICLTensor *input, const ICLTensor *mask, const ReductionAxes &axes,
                            const SigmaClipOutputs &outputs, const SigmaClipInfo &info,
                            const FrameCorrection &correction)
{
    configure(_impl->lines.default_compile_context(), input, mask, axes, outputs, info, correction);
}

void CLSigmaClip::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                            const ReductionAxes &axes, const SigmaClipOutputs &outputs, const SigmaClipInfo &info,
                            const FrameCorrection &correction)
{
    _impl->lines.configure(compile_context,
                           [=](const LineSetting &setting, HeldFrames &frames)
                           {
                               return make_clipping_engine(setting, frames.input(input), frames.input(mask),
                                                           frames.axes(axes), frames.outputs(outputs, axes), info,
                                                           frames.correction(correction, axes));
                           });
    _impl->whole.reset();
}

Status CLSigmaClip::validate(const ITensorInfo *input, const ITensorInfo *mask, const ReductionAxes &axes,
                             const SigmaClipOutputInfos &outputs, const SigmaClipInfo &info,
                             const FrameCorrection &correction)
{
    return validate_line_clipping(name, input, mask, axes, outputs, info, correction);
}

void CLSigmaClip::run()
{
    _impl->run();
}

CLAsyncResult<SigmaClipResult> CLSigmaClip::run_async()
{
    return _impl->for_host_result().run();
}

SigmaClipResult CLSigmaClip::result() const
{
    return _impl->for_host_result().result();
}
} // namespace clstat_v1
} // namespace arm_compute
