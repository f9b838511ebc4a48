#pragma once

#include "arm_compute/core/ITensorInfo.h"
#include "src/core/CheckedSize.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** How far elements lie before the first one, along the dimensions that run backwards. */
inline size_t bytes_before_first(const TensorShape &shape, const Strides &strides)
{
    size_t bytes = 0;
    for (size_t d = 0; d < shape.num_dimensions(); ++d)
    {
        if (strides.step(d) < 0 && shape[d] > 1)
        {
            bytes = checked_sum(bytes, checked_product(shape[d] - 1, strides.distance(d)));
        }
    }
    return bytes;
}

inline size_t bytes_before_first(const ITensorInfo &info)
{
    return bytes_before_first(info.tensor_shape(), info.strides_in_bytes());
}
} // namespace clstat_v1
} // namespace arm_compute
