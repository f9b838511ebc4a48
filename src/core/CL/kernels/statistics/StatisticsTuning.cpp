#include "src/core/CL/kernels/statistics/StatisticsTuning.h"

#include "src/core/CL/tuning/Knobs.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
StatisticsTuning row_for(const CLDeviceDescription &device)
{
    constexpr uint64_t one = 1;
    // clang-format off
    // Mobile rows are estimated, never measured: docs/internals/mali.md. Midgard has few registers, each of one 128-bit vector.
    if (device.device_class == CLDeviceClass::MobileGPU && get_arch_from_target(device.target) == GPUTarget::MIDGARD)
    {
        return                                 {true,  64,    16,    32,       4,     64,       4096,  one << 24};
    }
    switch (device.device_class)
    {
        //                                        GPU    group  block  groups    blocks per item  local  launch     many
        //                                        shape  size   bytes  per unit  least  most      bytes  pixels     registers
        case CLDeviceClass::DesktopGPU: return {true,  256,   80,    12,       2,     4096,     16384, one << 32, {128, 121, 128, 168}};
        case CLDeviceClass::MobileGPU:  return {true,  64,    16,    16,       16,    128,      4096,  one << 26};
        default:                        return {false, 1,     4096,  8,        16,    65536,    0,     one << 32};
    }
    // clang-format on
}
} // namespace

StatisticsTuning default_statistics_tuning(const CLDeviceDescription &device)
{
    return tuned(row_for(device), device);
}
} // namespace clstat_v1
} // namespace arm_compute
