#pragma once

#include "arm_compute/runtime/CL/CLTensor.h"
#include "tests/benchmark/Distribution.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute::test
{
/** Throws Unsupported unless the device can hold all these tensors at once. */
void require_memory_for(const std::vector<TensorInfo> &infos);

/** A tensor whose whole buffer a kernel fills. Different seeds give independent values. */
std::shared_ptr<CLTensor> random_tensor(const TensorInfo &info, Distribution distribution, uint32_t seed);
} // namespace arm_compute::test
