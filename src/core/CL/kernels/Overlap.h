#pragma once

#include "arm_compute/core/CL/ICLTensor.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Whether two tensors, which may be null, may have bytes in common. Views side by side in one buffer have none. */
bool overlap(const ICLTensor *a, const ICLTensor *b);

/** Whether two tensors of one shape and type have each element in the same place. */
bool coincide(const ICLTensor &a, const ICLTensor &b);
} // namespace clstat_v1
} // namespace arm_compute
