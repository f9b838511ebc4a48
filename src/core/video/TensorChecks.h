#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/ITensorInfo.h"
#include "src/core/NamedStatus.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
// Kernels add displacements to coordinates in 32 bits.
constexpr size_t max_frame_side = size_t{1} << 24;

/** "640x480x3 of U8 with 1 channel" */
std::string describe_tensor(const ITensorInfo &info);

/** A video of any element type and channels. */
Status validate_video(const ITensorInfo *video);

/** Whether the sizes are equal, however many trailing 1s count as dimensions. */
bool has_sizes(const ITensorInfo &info, const TensorShape &shape);

/** @p tensor is like @p expected but for its strides; an empty one passes. Messages start with @p name. */
Status validate_output(const ITensorInfo *tensor, const ITensorInfo &expected, const std::string &name);
} // namespace clstat_v1
} // namespace arm_compute
