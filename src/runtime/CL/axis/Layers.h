#pragma once

#include "src/runtime/CL/axis/LineEngine.h"

namespace arm_compute
{
inline namespace clstat_v1
{
// The work of the layers with the Arm Compute Library's interfaces. Each configure throws what its validate returns.

Status validate_reduction(const char *function_name, const ITensorInfo *input, const ITensorInfo *output,
                          const ReductionAxes &axes, ReductionOperation operation);

void configure_reduction(LineFunction &function, const CLCompileContext &compile_context, const ICLTensor *input,
                         ICLTensor *output, const ReductionAxes &axes, ReductionOperation operation);

enum class Normalisation
{
    MeanStdDev,
    L2
};

/** @p output may be @p input. */
Status validate_normalisation(const char *function_name, const ITensorInfo *input, const ITensorInfo *output, int axis,
                              float epsilon);

void configure_normalisation(LineFunction &function, const CLCompileContext &compile_context, const ICLTensor *input,
                             ICLTensor *output, int axis, Normalisation kind, float epsilon);
} // namespace clstat_v1
} // namespace arm_compute
