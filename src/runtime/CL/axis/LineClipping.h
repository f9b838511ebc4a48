#pragma once

#include "arm_compute/core/AxisOutputs.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "src/runtime/CL/axis/LineEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Status validate_line_clipping(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                              const ReductionAxes &axes, const SigmaClipOutputInfos &outputs, const SigmaClipInfo &info,
                              const FrameCorrection &correction,
                              const std::optional<LineSegments> &segments = std::nullopt);

/** The engine of CLSigmaClip along axes. Throws what validate_line_clipping() returns. */
std::unique_ptr<LineEngine> make_clipping_engine(const LineSetting &setting, const ICLTensor *input,
                                                 const ICLTensor *mask, const ReductionAxes &axes,
                                                 const SigmaClipOutputs &outputs, const SigmaClipInfo &info,
                                                 const FrameCorrection &correction);
} // namespace clstat_v1
} // namespace arm_compute
