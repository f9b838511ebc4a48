#pragma once

#include "tests/benchmark/Workload.h"

#include <vector>

namespace arm_compute::test
{
/** Statistics, medians and sigma clipping along an axis, with their targets. */
std::vector<Workload> axis_workloads(Suite suite);
} // namespace arm_compute::test
