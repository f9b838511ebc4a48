#pragma once

#include "python/binding/Memory.h"

#include <vector>

namespace arm_compute::python
{
/** A strided array on the device in C order, and perhaps in another type. Types have NumPy's names.
 *
 * @p from_type may be "bfloat16" too. There may be up to 8 dimensions, with their strides in bytes.
 */
Buffer dense_copy(const Context &context, const Buffer &from, const std::string &from_type,
                  const std::vector<uint64_t> &shape, const std::vector<int64_t> &strides, int64_t offset,
                  const std::string &to_type, bool squares);
} // namespace arm_compute::python
