#pragma once

#include "arm_compute/core/Utils.h"
#include "src/core/statistics/ElementOrder.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
/** As Format in cl_kernels/common/real.h. */
struct KernelFormat
{
    int32_t fraction_bits;
    int32_t unit_exponent;
};

inline KernelFormat kernel_format(DataType type)
{
    return {type == DataType::F64 ? 52 : (is_data_type_float(type) ? 23 : 40), unit_exponent_of(type)};
}

/** How a kernel is given a double that is not NaN. */
inline int64_t order_of_double(double value)
{
    return order_of_value(DataType::F64, value).value();
}
} // namespace clstat_v1
} // namespace arm_compute
