#pragma once

#include "tests/benchmark/Workload.h"

#include <vector>

namespace arm_compute::test
{
/** Patch search and denoising. VNLnet takes part if CLSTAT_VNLNET_KERNEL names its kernel. */
std::vector<Workload> video_workloads(Suite suite);
} // namespace arm_compute::test
