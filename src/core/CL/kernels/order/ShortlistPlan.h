#pragma once

#include "arm_compute/core/SigmaClipInfo.h"
#include "src/core/CL/cl_kernels/shared/shortlist.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/order/Ranks.h"
#include "src/core/order/SetProblem.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The plan of a shortlist for @p ranks, and for @p clipping unless that is null; or none, if it would not pay.
 *
 * Its capacities are those of the whole list.
 */
std::optional<device::ShortlistPlan> plan_shortlist(const SetProblem &problem, const RankLayout &ranks,
                                                    const SigmaClipInfo *clipping, const CLDeviceDescription &device,
                                                    const CountingTuning &tuning);
} // namespace clstat_v1
} // namespace arm_compute
