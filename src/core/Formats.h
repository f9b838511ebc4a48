#pragma once

#include "arm_compute/core/Types.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The format with these channels, or UNKNOWN if none has them. */
Format format_of(size_t num_channels, DataType data_type);
} // namespace clstat_v1
} // namespace arm_compute
