#pragma once

#include "tools/clstat/Mapping.h"
#include "utils/SampleType.h"

#include <vector>

namespace clstat::cli
{
/** Waits for @p tensor, and returns its values in dense order. */
inline std::vector<double> values_of(arm_compute::CLTensor &tensor)
{
    const io::SampleType type = io::SampleType::of(tensor.info()->data_type());
    std::vector<double> values;
    Mapping(tensor).for_each_row(
        [&](const uint8_t *row, size_t count)
        {
            for (size_t i = 0; i < count; ++i)
            {
                values.push_back(type.value_at(row, i));
            }
        });
    return values;
}
} // namespace clstat::cli
