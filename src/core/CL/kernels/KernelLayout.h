#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "src/core/CL/cl_kernels/shared/layout.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** All 0 for a null tensor. A dimension of size 1 has a stride of 0. */
inline device::Layout layout_of(const ICLTensor *tensor)
{
    if (tensor == nullptr)
    {
        return {};
    }
    const ITensorInfo &info = *tensor->info();
    const auto stride = [&info](size_t dimension) -> uint64_t
    {
        return info.dimension(dimension) == 1 ? 0 : info.strides_in_bytes().step(dimension);
    };
    return {info.offset_first_element_in_bytes(), stride(0), stride(1), stride(2), stride(3), info.total_size()};
}
} // namespace clstat_v1
} // namespace arm_compute
