#pragma once

#include "tests/benchmark/Workload.h"

namespace arm_compute::test
{
/** One frame of examples/camera_loop.cpp, without the capture: enqueues it, and reads all of the one before. */
Workload camera_workload(size_t width, size_t height);
} // namespace arm_compute::test
