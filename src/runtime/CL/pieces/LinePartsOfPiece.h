#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/core/pieces/LineParts.h"

namespace arm_compute
{
inline namespace clstat_v1
{
class CLRuntimeContext;

/** Runs CLAxisStatistics, and brings to the host what it takes to merge its results. */
LineParts line_parts_of(CLRuntimeContext *context, const StatisticsInputs &inputs, const ReductionAxes &axes,
                        const LineMomentsInfo &info);
} // namespace clstat_v1
} // namespace arm_compute
