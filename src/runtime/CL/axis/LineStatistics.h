#pragma once

#include "arm_compute/core/AxisOutputs.h"
#include "src/runtime/CL/axis/LineEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_axis_statistics(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                                const ReductionAxes &axes, const AxisStatisticsOutputInfos &outputs,
                                const AxisStatisticsInfo &info,
                                const std::optional<LineSegments> &segments = std::nullopt);

/** The engine of CLAxisStatistics. Throws what validate_axis_statistics() returns. */
std::unique_ptr<LineEngine> make_statistics_engine(const LineSetting &setting, const ICLTensor *input,
                                                   const ICLTensor *mask, const ReductionAxes &axes,
                                                   const AxisStatisticsOutputs &outputs,
                                                   const AxisStatisticsInfo &info);
} // namespace clstat_v1
} // namespace arm_compute
