#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CL/kernels/statistics/KernelShape.h"
#include "src/core/statistics/StatisticsProblem.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The options of cl_kernels/statistics/record.h. */
CLBuildOptions record_build_options(const StatisticsProblem &problem, const CLDeviceDescription &device,
                                    size_t lane_groups = 1);

/** The options of every kernel that walks over the inputs. @p limits are those of its LaunchPlan. */
CLBuildOptions statistics_build_options(const StatisticsProblem &problem, const CLDeviceDescription &device,
                                        const StatisticsTuning &tuning, ItemLimits limits = ItemLimits::None);
} // namespace clstat_v1
} // namespace arm_compute
