#pragma once

#include <cstddef>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Adds to bytes_allocated_by_thread(). Whatever keeps memory that grows with a function's problem calls this. */
void count_allocation(size_t bytes);
} // namespace clstat_v1
} // namespace arm_compute
