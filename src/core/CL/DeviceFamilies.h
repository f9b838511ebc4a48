#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Fills in what only a device's names tell: is_gpu, device_class, inline_ptx and target.
 *
 * This is the one place that looks at names. The flags are the types that the device claims.
 */
void recognise_device(CLDeviceDescription &description, bool claims_gpu, bool claims_cpu);
} // namespace clstat_v1
} // namespace arm_compute
