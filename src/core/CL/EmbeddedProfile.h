#pragma once

#include "arm_compute/core/CL/OpenCL.h"

namespace arm_compute
{
inline namespace clstat_v1
{
// A device of OpenCL's embedded profile may lack some things that the full profile promises.

/** Throws unless the device has 64-bit integers, and floats that round to nearest and know infinity and NaN. */
void require_full_arithmetic(const cl::Device &device);

/** Whether vload_half() and vstore_half() may turn subnormal halves into 0. */
bool may_flush_halves(const cl::Device &device);
} // namespace clstat_v1
} // namespace arm_compute
