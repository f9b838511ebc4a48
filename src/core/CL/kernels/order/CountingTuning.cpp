#include "src/core/CL/kernels/order/CountingTuning.h"

#include "arm_compute/core/Error.h"
#include "src/core/CL/cl_kernels/shared/order.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"
#include "src/core/CL/tuning/Knobs.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
CountingTuning row_for(const CLDeviceDescription &device)
{
    constexpr uint64_t one = 1;
    // clang-format off
    // By Arm's advice, and never measured: docs/internals/devices.md. A Mali's local memory is main memory, so copies only cost.
    if (device.device_class == CLDeviceClass::MobileGPU && device.target != GPUTarget::UNKNOWN)
    {
        return get_arch_from_target(device.target) == GPUTarget::MIDGARD
            ? CountingTuning                   {{true,  64,    16,    8,        16,    128,      32768,  one << 24}, 1,     64,        true,       {one << 23, 4}}
            : CountingTuning                   {{true,  128,   16,    8,        32,    256,      32768,  one << 26}, 1,     64,        true,       {one << 23, 4}};
    }
    switch (device.device_class)
    {
        //                                         GPU    group  block  groups    blocks per item  local   launch             narrowing  slow local  shortlists
        //                                         shape  size   bytes  per unit  least  most      bytes   pixels     copies  groups     memory      from       parts
        case CLDeviceClass::DesktopGPU: return {{true,  256,   64,    8,        8,     4096,     45056,  one << 32}, 32,    0,         false,      {one << 26, 64, 8192, 524288}};
        case CLDeviceClass::MobileGPU:  return {{true,  128,   16,    8,        32,    256,      32768,  one << 26}, 2,     64,        false,      {one << 23, 4}};
        default:                        return {{false, 1,     4096,  4,        64,    1 << 30,  270336, one << 32}, 4,     0,         false,      {one << 21, 1}};
    }
    // clang-format on
}
} // namespace

CLBuildOptions CountingTuning::build_options(const StatisticsProblem &problem, const CLDeviceDescription &device) const
{
    CLBuildOptions options = statistics_build_options(problem, device, walk);
    options.add_option_if(max_copies > 1, "-DCOUNTER_COPIES");
    return options;
}

size_t CountingTuning::capacity(const CLDeviceDescription &device, size_t other_bytes) const
{
    // Enough to count four channels of bytes, and for what a driver keeps to itself.
    constexpr uint64_t least_bytes =
        max_channels * (size_t{device::BYTE_VALUES} + device::FLAG_COUNTERS) * sizeof(uint32_t);
    const uint64_t taken = other_bytes + 256;
    ARM_COMPUTE_ERROR_ON_MSG(least_bytes + taken > device.local_memory_size,
                             "counting needs " + std::to_string(least_bytes + taken) + " bytes of local memory, but " +
                                 device.name + " has " + std::to_string(device.local_memory_size));
    return std::clamp<uint64_t>(walk.local_bytes, least_bytes, device.local_memory_size - taken) / sizeof(uint32_t);
}

bool CountingTuning::counts_globally(const CLDeviceDescription &device, size_t counters) const
{
    return has_slow_local_memory && counters > capacity(device, 0);
}

StatisticsTuning CountingTuning::listed_walk(StatisticsTuning walk)
{
    walk.groups_per_unit = std::min(walk.groups_per_unit, 4U);
    return walk;
}

StatisticsTuning CountingTuning::walk_for(size_t counters, size_t element_bytes) const
{
    constexpr size_t values_per_counter = 24;
    const size_t blocks = counters * values_per_counter * element_bytes / (size_t{walk.group_size} * walk.block_bytes);
    StatisticsTuning tuning = walk;
    tuning.min_blocks_per_item = std::max(walk.min_blocks_per_item, static_cast<unsigned>(blocks));
    return tuning;
}

unsigned CountingTuning::copies(size_t counters, size_t capacity, uint64_t values) const
{
    // Clearing and adding up a copy should cost little beside the counting.
    constexpr uint64_t values_per_copy = 8;
    // A CPU's should stay in its first cache.
    constexpr size_t cached_counters = 4352;
    const size_t room = walk.gpu_shape ? capacity : std::min(capacity, cached_counters);
    unsigned count = 1;
    while (count < max_copies && 2 * count * counters <= std::min<uint64_t>(room, values / values_per_copy))
    {
        count *= 2;
    }
    return count;
}

CountingTuning default_counting_tuning(const CLDeviceDescription &device)
{
    return tuned(row_for(device), device);
}
} // namespace clstat_v1
} // namespace arm_compute
