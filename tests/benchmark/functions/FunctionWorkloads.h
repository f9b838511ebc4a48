#pragma once

#include "tests/benchmark/Workload.h"

#include <vector>

namespace arm_compute::test
{
/** One call of each function that has a kernel which no other workload uses. Only the mobile suite has them. */
std::vector<Workload> function_workloads(Suite suite);
} // namespace arm_compute::test
