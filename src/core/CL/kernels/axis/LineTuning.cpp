#include "src/core/CL/kernels/axis/LineTuning.h"

#include "src/core/CL/Extensions.h"
#include "src/core/CL/tuning/Knobs.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
LineTuning row_for(const CLDeviceDescription &device)
{
    constexpr uint64_t one = 1;
    // Mesa offers a Bifrost dot products, but makes them of multiplications.
    const unsigned lines =
        uses_dot_product(device) && get_arch_from_target(device.target) != GPUTarget::BIFROST ? 16 : 8;
    // A GPU that passes for a CPU would set their private arrays aside for every work-item that it can run.
    const bool has_strips = device.fast_fp64 && !device.is_gpu;
    const LineTuning::Strips strips = has_strips ? LineTuning::Strips{1024, 16384, 12288, 2} : LineTuning::Strips{};
    const unsigned cpu_row = has_strips ? 1U << 31 : 0;
    // clang-format off
    //                                       least length  least  values   adjacent  items     least  scratch   most
    //                                       row   column  sigma  an item  lines     per unit  slots  bytes     chunk
    constexpr LineTuning::Splitting desktop {4097, 2049,   2.5,   256,     8,        256,      24,    15 << 20, 16};
    constexpr LineTuning::Splitting mobile  {2049, 2049,   2.5,   128,     8,        256,      24,    8 << 20,  4};
    constexpr LineTuning::Splitting cpu     {1025, 1025,   2.5,   4096,    32,       32,       24,    8 << 20,  16};
    switch (device.device_class)
    {
        //                                       GPU    group  chunk      vector        adjacent  items     values an item   values held        bracketed  resident  spare    launch     scratch
        //                                       shape  size   any  long  bytes  lines  lines     per unit  any     strided  one   lane  long   values     group     values   values     bytes
        case CLDeviceClass::DesktopGPU: return {true,  256,   16,  16,   16,    0,     64,       4096,     16384,  16384,   64,   64,   192,   1 << 16,   64,       1 << 22, one << 32, 8 << 20, desktop, {}};
        case CLDeviceClass::MobileGPU:  return {true,  64,    8,   8,    16,    lines, 16,       1024,     2048,   2048,    32,   16,   32,    0,         64,       1 << 14, one << 23, 8 << 20, mobile,  {}};
        default:                        return {false, 32,    16,  128,  0,     0,     32,       256,      4096,   256,     1024, 0,    0,     cpu_row,   32,       0,       one << 32, 8 << 20, cpu,     strips};
    }
    // clang-format on
}
} // namespace

LineTuning default_line_tuning(const CLDeviceDescription &device)
{
    return tuned(row_for(device), device);
}
} // namespace clstat_v1
} // namespace arm_compute
