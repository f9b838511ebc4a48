#pragma once

#include "src/core/CL/kernels/axis/TailPlan.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The samples and the lists of cl_kernels/axis_bracketed_quantiles.cl. */
struct BracketPlan
{
    size_t brackets;     /**< That one pass serves. */
    size_t lane_samples; /**< That each work-item takes. */
    TailPlanner::Lists lists;
};

/** For finding @p quantiles in whole lines with a @p tiling. Nothing if streaming the lines is likely to be faster. */
std::optional<BracketPlan> plan_brackets(const LineProblem &problem, const std::vector<double> &quantiles,
                                         const LineTiling &tiling, const CLDeviceDescription &device,
                                         const LineTuning &tuning);
} // namespace clstat_v1
} // namespace arm_compute
