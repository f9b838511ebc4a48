#pragma once

#include "tests/benchmark/axis/AxisCase.h"
#include "tests/benchmark/Workload.h"

#include <optional>

namespace arm_compute::test
{
/** Our function and the limit, and as "plain" our function on another case. Each job ends when the queue has. */
PreparedWork prepare_work(const AxisCase &axis_case, const std::optional<AxisCase> &plain);
} // namespace arm_compute::test
