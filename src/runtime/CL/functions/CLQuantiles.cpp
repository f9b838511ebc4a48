#include "arm_compute/runtime/CL/functions/CLQuantiles.h"

#include "src/runtime/CL/axis/LineQuantiles.h"
#include "src/runtime/CL/order/QuantilesEngine.h"
#include "src/runtime/CL/order/WholeOrLines.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLQuantiles";
} // namespace

struct CLQuantiles::Impl : WholeOrLines<QuantilesEngine>
{
    using WholeOrLines::WholeOrLines;
};

CLQuantiles::CLQuantiles(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(name, context))
{
}

CLQuantiles::CLQuantiles(CLQuantiles &&) noexcept = default;
CLQuantiles &CLQuantiles::operator=(CLQuantiles &&) noexcept = default;
CLQuantiles::~CLQuantiles() = default;

void CLQuantiles::configure(const ICLTensor *input, const QuantilesInfo &info)
{
    configure(input, nullptr, info);
}

void CLQuantiles::configure(const ICLTensor *input, const ICLTensor *mask, const QuantilesInfo &info)
{
    configure(_impl->whole.default_compile_context(), input, mask, info);
}

void CLQuantiles::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                            const QuantilesInfo &info)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), info_of(mask), info));
    _impl->whole.configure(compile_context, StatisticsInputs{input, nullptr, mask}, info,
                           default_counting_tuning(compile_context.description()));
    _impl->lines.reset();
}

Status CLQuantiles::validate(const ITensorInfo *input, const QuantilesInfo &info)
{
    return validate(input, nullptr, info);
}

Status CLQuantiles::validate(const ITensorInfo *input, const ITensorInfo *mask, const QuantilesInfo &info)
{
    ARM_COMPUTE_RETURN_ON_ERROR(
        validate_statistics(name, {input, nullptr, mask}, with_levels(make_request(Statistic::Count, info))));
    return validate_quantiles(name, info);
}

void CLQuantiles::configure(const ICLTensor *input, const ICLTensor *mask, const ReductionAxes &axes,
                            const QuantilesOutputs &outputs, const QuantilesInfo &info)
{
    configure(_impl->lines.default_compile_context(), input, mask, axes, outputs, info);
}

void CLQuantiles::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                            const ReductionAxes &axes, const QuantilesOutputs &outputs, const QuantilesInfo &info)
{
    _impl->lines.configure(compile_context,
                           [=](const LineSetting &setting, HeldFrames &frames)
                           {
                               return make_quantiles_engine(setting, frames.input(input), frames.input(mask),
                                                            frames.axes(axes),
                                                            frames.outputs(outputs, axes, info.quantiles.size()), info);
                           });
    _impl->whole.reset();
}

Status CLQuantiles::validate(const ITensorInfo *input, const ITensorInfo *mask, const ReductionAxes &axes,
                             const QuantilesOutputInfos &outputs, const QuantilesInfo &info)
{
    return validate_line_quantiles(name, input, mask, axes, outputs, info);
}

void CLQuantiles::run()
{
    _impl->run();
}

CLAsyncResult<QuantilesResult> CLQuantiles::run_async()
{
    return _impl->for_host_result().run();
}

QuantilesResult CLQuantiles::result() const
{
    return _impl->for_host_result().result();
}
} // namespace clstat_v1
} // namespace arm_compute
