#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/HistogramInfo.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Whether the bins and the range of @p info make a histogram. Messages start with @p function_name. */
Status validate_bins(const char *function_name, const HistogramInfo &info);
} // namespace clstat_v1
} // namespace arm_compute
