#include "src/core/CL/DeviceFamilies.h"

#include "src/core/Text.h"

#include <initializer_list>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
bool mentions(const std::string &text, std::initializer_list<const char *> words)
{
    return std::any_of(words.begin(), words.end(),
                       [&](const char *word) { return contains_ignoring_case(text, word); });
}

GPUTarget target_of(const std::string &name)
{
    // The space keeps a G71 apart from a G710.
    const std::initializer_list<std::pair<const char *, GPUTarget>> models{
        {"Mali-T6", GPUTarget::T600},       {"Mali-T7", GPUTarget::T700},  {"Mali-T8", GPUTarget::T800},
        {"Mali-G31 ", GPUTarget::BIFROST},  {"Mali-G51 ", GPUTarget::G51}, {"Mali-G52 ", GPUTarget::G52},
        {"Mali-G71 ", GPUTarget::G71},      {"Mali-G72 ", GPUTarget::G72}, {"Mali-G76 ", GPUTarget::G76},
        {"Mali-G77 ", GPUTarget::G77},      {"Mali-G78 ", GPUTarget::G78}, {"Mali-", GPUTarget::VALHALL},
        {"Immortalis", GPUTarget::VALHALL},
    };
    for (const auto &[model, target] : models)
    {
        if (contains_ignoring_case(name + " ", model))
        {
            return target;
        }
    }
    return GPUTarget::UNKNOWN;
}
} // namespace

void recognise_device(CLDeviceDescription &description, bool claims_gpu, bool claims_cpu)
{
    // These run on the CPU, but in lockstep or one work-item at a time, so long loops per work-item do not suit them.
    const bool is_simulated = mentions(description.name, {"llvmpipe", "Oclgrind"});
    const bool is_desktop_make = mentions(description.vendor, {"NVIDIA", "AMD", "Advanced Micro", "Intel", "Apple"});
    const bool is_mobile = mentions(description.name, {"Mali", "Immortalis", "Adreno", "PowerVR"}) ||
                           (!claims_cpu && description.unified_memory && !is_desktop_make);

    description.is_gpu = claims_gpu && !is_simulated;
    if (is_simulated || is_mobile)
    {
        description.device_class = CLDeviceClass::MobileGPU;
    }
    else
    {
        description.device_class = claims_cpu ? CLDeviceClass::CPU : CLDeviceClass::DesktopGPU;
    }
    description.inline_ptx = description.is_gpu && mentions(description.platform_name, {"NVIDIA CUDA"});
    description.target = target_of(description.name);
}
} // namespace clstat_v1
} // namespace arm_compute
