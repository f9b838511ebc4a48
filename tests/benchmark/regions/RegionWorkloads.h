#pragma once

#include "tests/benchmark/Workload.h"

namespace arm_compute::test
{
/** Tiles, labels, rings and the camera loop. */
std::vector<Workload> region_workloads(Suite suite);
} // namespace arm_compute::test
