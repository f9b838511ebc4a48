#include "src/runtime/CL/DeviceChoice.h"

#include "arm_compute/core/Error.h"
#include "src/core/CL/UsableDevices.h"
#include "src/core/Text.h"

#include <optional>
#include <tuple>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** Greater is better. */
auto rank(const CLDeviceDescription &device)
{
    const bool can_build_kernels =
        device.opencl_version.rfind("OpenCL 1.0", 0) != 0 && device.opencl_version.rfind("OpenCL 1.1", 0) != 0;
    return std::make_tuple(can_build_kernels, device.is_gpu, device.device_class != CLDeviceClass::MobileGPU,
                           !device.unified_memory, device.compute_units);
}

/** Longer numbers are names, as in "3090" or "610". */
bool is_index(const std::string &choice)
{
    return !choice.empty() && choice.size() <= 2 && choice.find_first_not_of("0123456789") == std::string::npos;
}

bool matches(const CLDeviceDescription &device, size_t index, const std::string &choice)
{
    if (is_index(choice))
    {
        return std::stoul(choice) == index;
    }
    return choice.empty() || contains_ignoring_case(device.name, choice) ||
           contains_ignoring_case(device.platform_name, choice);
}

std::string listing(const std::vector<CLDeviceDescription> &devices)
{
    std::string text;
    for (size_t i = 0; i < devices.size(); ++i)
    {
        text += "\n  " + std::to_string(i) + ": " + devices[i].name + " (" + devices[i].platform_name + ")";
    }
    return text;
}
} // namespace

size_t choose_device(const std::vector<CLDeviceDescription> &devices, const std::string &choice)
{
    ARM_COMPUTE_ERROR_ON_MSG(
        devices.empty(), "no OpenCL device was found; install your GPU's OpenCL driver, or PoCL "
                         "to run on the CPU (Debian and Ubuntu: apt install pocl-opencl-icd; without root: conda "
                         "install -c conda-forge pocl, and set OCL_ICD_VENDORS to $CONDA_PREFIX/etc/OpenCL/vendors)" +
                             driver_search_report());
    std::optional<size_t> best;
    for (size_t i = 0; i < devices.size(); ++i)
    {
        if (matches(devices[i], i, choice) && (!best || rank(devices[i]) > rank(devices[*best])))
        {
            best = i;
        }
    }
    ARM_COMPUTE_ERROR_ON_MSG(!best, "no OpenCL device matches \"" + choice +
                                        "\"; give the index or a part of the name of one of these:" + listing(devices));
    return *best;
}
} // namespace clstat_v1
} // namespace arm_compute
