#include "arm_compute/runtime/CL/functions/CLAxisStatistics.h"

#include "src/runtime/CL/axis/LineStatistics.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLAxisStatistics";
} // namespace

struct CLAxisStatistics::Impl
{
    LineFunction lines;
};

CLAxisStatistics::CLAxisStatistics(CLRuntimeContext *context) : _impl(std::make_unique<Impl>(Impl{{name, context}}))
{
}

CLAxisStatistics::CLAxisStatistics(CLAxisStatistics &&) noexcept = default;
CLAxisStatistics &CLAxisStatistics::operator=(CLAxisStatistics &&) noexcept = default;
CLAxisStatistics::~CLAxisStatistics() = default;

void CLAxisStatistics::configure(const ICLTensor *input, const ICLTensor *mask, const ReductionAxes &axes,
                                 const AxisStatisticsOutputs &outputs, const AxisStatisticsInfo &info)
{
    configure(_impl->lines.default_compile_context(), input, mask, axes, outputs, info);
}

void CLAxisStatistics::configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                                 const ReductionAxes &axes, const AxisStatisticsOutputs &outputs,
                                 const AxisStatisticsInfo &info)
{
    _impl->lines.configure(compile_context,
                           [=](const LineSetting &setting, HeldFrames &frames)
                           {
                               return make_statistics_engine(setting, frames.input(input), frames.input(mask),
                                                             frames.axes(axes), frames.outputs(outputs, axes), info);
                           });
}

Status CLAxisStatistics::validate(const ITensorInfo *input, const ITensorInfo *mask, const ReductionAxes &axes,
                                  const AxisStatisticsOutputInfos &outputs, const AxisStatisticsInfo &info)
{
    return validate_axis_statistics(name, input, mask, axes, outputs, info);
}

void CLAxisStatistics::run()
{
    _impl->lines.run();
}
} // namespace clstat_v1
} // namespace arm_compute
