#pragma once

#include "tests/benchmark/Workload.h"

#include <vector>

namespace arm_compute::test
{
/** Histograms, quantiles and sigma clipping of whole images, with their targets. */
std::vector<Workload> order_workloads(Suite suite);
} // namespace arm_compute::test
