#pragma once

#include "tests/benchmark/Workload.h"

namespace arm_compute::test
{
/** Meters, counts, detects motion in and standardises an NV12 frame, and reads all results of the one before. */
Workload camera_workload(size_t width, size_t height);
} // namespace arm_compute::test
