#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"
#include "arm_compute/core/CL/OpenCL.h"

#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A device, and what it can do. */
struct CLDeviceEntry
{
    cl::Device device;
    CLDeviceDescription description;
};

/** The usable devices of every platform; none, where no OpenCL driver is installed. */
std::vector<CLDeviceEntry> list_devices();

/** The device that @p choice names; without one, that CLSTAT_DEVICE names; else the best GPU; else a CPU device.
 *
 * A choice of one or two digits is an index into list_devices(). Any other is part of a device's or a platform's
 * name, in either case, and picks the best device that matches. Throws if there is none.
 */
CLDeviceEntry select_device(const std::string &choice = "");
} // namespace clstat_v1
} // namespace arm_compute
