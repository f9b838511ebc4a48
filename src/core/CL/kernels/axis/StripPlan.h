#pragma once

#include "src/core/CL/kernels/axis/LineOperation.h"
#include "src/core/CL/kernels/axis/LinePlan.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Which way the vectors of a work-item on a CPU run; see cl_kernels/axis/strip.h. */
enum class Strips
{
    None,
    AcrossLines,
    AlongLines
};

struct StripPlan
{
    Strips strips;
    LineTiling tiling;
};

/** For one pass over the lines; nothing if strips do not suit them. @p mask may be null. */
std::optional<StripPlan> plan_summary_strips(const LineProblem &problem, const ITensorInfo &input,
                                             const ITensorInfo *mask, const LineSummary &summary,
                                             const CLDeviceDescription &device, const LineTuning &tuning);

/** For holding whole lines, to rank or clip them; nothing if strips do not suit them. */
std::optional<StripPlan> plan_held_strips(const LineProblem &problem, const LineOperation &operation,
                                          const CLDeviceDescription &device, const LineTuning &tuning);
} // namespace clstat_v1
} // namespace arm_compute
