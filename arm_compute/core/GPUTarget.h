#pragma once

namespace arm_compute
{
inline namespace clstat_v1
{
/** An Arm GPU family or model. Every other device is UNKNOWN. */
enum class GPUTarget
{
    UNKNOWN = 0x000,
    GPU_ARCH_MASK = 0xF00,
    MIDGARD = 0x100,
    T600 = 0x110,
    T700 = 0x120,
    T800 = 0x130,
    BIFROST = 0x200,
    G71 = 0x210,
    G72 = 0x220,
    G51 = 0x230,
    G52 = 0x240,
    G76 = 0x250,
    VALHALL = 0x300,
    G77 = 0x310,
    G78 = 0x320
};

/** The family of a model: MIDGARD, BIFROST, VALHALL or UNKNOWN. */
constexpr GPUTarget get_arch_from_target(GPUTarget target)
{
    return static_cast<GPUTarget>(static_cast<int>(target) & static_cast<int>(GPUTarget::GPU_ARCH_MASK));
}
} // namespace clstat_v1
} // namespace arm_compute
