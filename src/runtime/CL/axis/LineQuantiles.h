#pragma once

#include "arm_compute/core/AxisOutputs.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "src/runtime/CL/axis/LineEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_line_quantiles(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                               const ReductionAxes &axes, const QuantilesOutputInfos &outputs,
                               const QuantilesInfo &info, const std::optional<LineSegments> &segments = std::nullopt);

/** The engine of CLQuantiles along axes. Throws what validate_line_quantiles() returns. */
std::unique_ptr<LineEngine> make_quantiles_engine(const LineSetting &setting, const ICLTensor *input,
                                                  const ICLTensor *mask, const ReductionAxes &axes,
                                                  const QuantilesOutputs &outputs, const QuantilesInfo &info);
} // namespace clstat_v1
} // namespace arm_compute
