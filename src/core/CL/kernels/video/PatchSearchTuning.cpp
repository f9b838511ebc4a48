#include "src/core/CL/kernels/video/PatchSearchTuning.h"

#include "src/core/CL/Extensions.h"
#include "src/core/CL/tuning/Knobs.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
PatchSearchTuning row_for(const CLDeviceDescription &device)
{
    constexpr uint64_t one = 1;
    const unsigned local = device.warp_minimum ? 16000 : 0;
    // Mesa offers dot products on Bifrost too, but builds them from multiplications.
    const bool dots = device.dot_product && get_arch_from_target(device.target) != GPUTarget::BIFROST;
    // Only rows of queries use them.
    const unsigned side = uses_dot_product(device) ? 0 : 1;
    // clang-format off
    switch (device.device_class)
    {
        //                                       tiles                                           lanes                        correlation                          runs             launch     item       list
        //                                       groups    high held run batch queue thin each room  group n px side  keys dots   bytes regs run sums  rows    for K   stage copy mean  work       loops      bytes
        case CLDeviceClass::DesktopGPU: return {{128, 128, 32,  80,  3,  64,   1024, 2,   250, 100}, {64, 8, 1,  side, 15, dots}, {local, 168, 3, 64, {48, 5}, {8, 2}}, {1,   1,   0},   one << 36, one << 24, one << 30};
        case CLDeviceClass::MobileGPU:  return {{},                                                  {64, 4, 0,  0,    15, dots}, {},                                   {16,  16,  4},   one << 29, 60000,     one << 26};
        default:                        return {{},                                                  {1,  8, 64, 32,   0, false}, {},                                   {1,   1,   0},   one << 34, one << 32, one << 26};
    }
    // clang-format on
}
} // namespace

PatchSearchTuning default_patch_search_tuning(const CLDeviceDescription &device)
{
    return tuned(row_for(device), device);
}
} // namespace clstat_v1
} // namespace arm_compute
