#pragma once

#include "arm_compute/core/Utils.h"
#include "src/core/CL/cl_kernels/shared/sums.h"
#include "src/core/statistics/ElementOrder.h"
#include "src/core/statistics/RecordLayout.h"

#include <cstdint>

namespace arm_compute
{
inline namespace clstat_v1
{
inline device::NumberFormat format_of(DataType type)
{
    return type == DataType::F64 ? device::DOUBLE_FORMAT
                                 : (is_data_type_float(type) ? device::FLOAT_FORMAT : device::INTEGER_FORMAT);
}

inline device::SumLayout sum_layout_of(DataType type, const RecordLayout &record)
{
    device::SumLayout layout{};
    layout.format = format_of(type);
    layout.lane_words = static_cast<uint32_t>(record.lane_words);
    layout.non_finite_at = static_cast<uint32_t>(record.non_finite.at);
    layout.non_finite_words = static_cast<uint32_t>(record.non_finite.words);
    layout.sum_at = static_cast<uint32_t>(record.plain_sum().at);
    layout.sum_words = static_cast<uint32_t>(record.plain_sum().words);
    layout.squares_at = static_cast<uint32_t>(record.squares.at);
    layout.squares_words = static_cast<uint32_t>(record.squares.words);
    return layout;
}

/** How a kernel is given a double that is not NaN. */
inline int64_t order_of_double(double value)
{
    return order_of_value(DataType::F64, value).value();
}
} // namespace clstat_v1
} // namespace arm_compute
