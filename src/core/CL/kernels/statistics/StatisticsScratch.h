#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "src/core/CL/cl_kernels/shared/statistics.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The memory that the statistics kernels work on. It is one buffer, since each buffer argument slows a launch. */
struct StatisticsScratch
{
    cl::Buffer buffer;
    device::ScratchPlaces places{};
    cl::Buffer piece_starts; /**< Null without labels. */
};
} // namespace clstat_v1
} // namespace arm_compute
