#pragma once

#include "arm_compute/core/CL/CLDeviceDescription.h"

#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The index of the device that select_device() picks among @p devices for @p choice, which may be empty. */
size_t choose_device(const std::vector<CLDeviceDescription> &devices, const std::string &choice);
} // namespace clstat_v1
} // namespace arm_compute
