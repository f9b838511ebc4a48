#pragma once

#include "arm_compute/core/GPUTarget.h"

#include <cstddef>
#include <cstdint>
#include <string>

namespace cl
{
class Device;
} // namespace cl

namespace arm_compute
{
inline namespace clstat_v1
{
/** Which launch shape and which row of tuning numbers a device gets. */
enum class CLDeviceClass
{
    CPU,
    DesktopGPU,
    MobileGPU
};

/** All that kernels are chosen by. A changed copy makes a device pass for another, or for a weaker one. */
struct CLDeviceDescription
{
    std::string name;
    std::string platform_name;
    std::string vendor;
    std::string driver_version;
    /** As the device states it: "OpenCL 3.0 CUDA". */
    std::string opencl_version;
    /** False for simulators and software renderers, whatever they claim. */
    bool is_gpu{false};
    CLDeviceClass device_class{CLDeviceClass::CPU};
    unsigned int compute_units{1};
    /** The lesser of the limit on a group and the limit on its dimension 0. */
    size_t max_work_group_size{1};
    uint64_t local_memory_size{0};
    uint64_t global_memory_size{0};
    uint64_t max_allocation_size{0};
    /** The device and the host share their memory. */
    bool unified_memory{false};
    bool int64_atomics{false};
    bool fp64{false};
    bool fp16{false};
    /** Kernels may hold PTX assembly: NVIDIA's own OpenCL only. */
    bool inline_ptx{false};
    /** Work-groups see each other's writes after a fence, and the host sees a running kernel's. OpenCL promises
     *  neither; NVIDIA's own does both.
     */
    bool coherent_memory{false};
    GPUTarget target{GPUTarget::UNKNOWN};
};

/** Asks a device what it is and what it can do. */
CLDeviceDescription describe_device(const cl::Device &device);
} // namespace clstat_v1
} // namespace arm_compute
