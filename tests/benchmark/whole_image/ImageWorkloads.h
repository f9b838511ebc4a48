#pragma once

#include "tests/benchmark/Workload.h"

#include <vector>

namespace arm_compute::test
{
/** The workloads of CLStatistics and CLNorm, with their targets. */
std::vector<Workload> whole_image_workloads(Suite suite);
} // namespace arm_compute::test
