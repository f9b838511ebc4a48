#pragma once

#include "tools/clstat/Mapping.h"
#include "utils/SampleType.h"

#include <vector>

namespace clstat::cli
{
/** The type of means, deviations and medians along axes and by region. F32 would round 32-bit integers. */
inline arm_compute::DataType real_type(arm_compute::DataType input)
{
    const io::SampleType type = io::SampleType::of(input);
    return type.bytes > (type.is_integer() ? 2U : 4U) ? arm_compute::DataType::F64 : arm_compute::DataType::F32;
}

/** Waits for @p tensor, and calls @p take with its values in dense order, and their number. */
template <typename Take>
void with_dense(arm_compute::CLTensor &tensor, const Take &take)
{
    const arm_compute::ITensorInfo &info = *tensor.info();
    const size_t count = info.tensor_shape().total_size() * info.num_channels();
    const size_t size = io::SampleType::of(info.data_type()).bytes;
    const Mapping mapping(tensor);
    std::vector<uint8_t> copy;
    if (info.total_size() != count * size)
    {
        mapping.for_each_row([&](const uint8_t *row, size_t values)
                             { copy.insert(copy.end(), row, row + values * size); });
    }
    take(static_cast<const uint8_t *>(copy.empty() ? tensor.buffer() : copy.data()), count);
}

/** Waits for @p tensor, and returns its values in dense order. */
inline std::vector<double> values_of(arm_compute::CLTensor &tensor)
{
    const io::SampleType type = io::SampleType::of(tensor.info()->data_type());
    std::vector<double> values;
    with_dense(tensor,
               [&](const uint8_t *dense, size_t count)
               {
                   for (size_t i = 0; i < count; ++i)
                   {
                       values.push_back(type.value_at(dense, i));
                   }
               });
    return values;
}
} // namespace clstat::cli
