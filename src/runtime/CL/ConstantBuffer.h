#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/runtime/CL/Allocations.h"

#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A buffer with a copy of @p items, of which there must be some. Making it waits for nothing. */
template <typename Item>
cl::Buffer constant_buffer(const CLCompileContext &compile_context, const std::vector<Item> &items)
{
    cl_int error = CL_SUCCESS;
    cl::Buffer buffer(compile_context.context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, items.size() * sizeof(Item),
                      const_cast<Item *>(items.data()), &error);
    check_cl(error, "allocate a table of constants");
    count_allocation(items.size() * sizeof(Item));
    return buffer;
}
} // namespace clstat_v1
} // namespace arm_compute
