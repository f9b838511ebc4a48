#pragma once

#include "arm_compute/core/Types.h"

#include <vector>

namespace arm_compute::test::datasets
{
inline std::vector<DataType> integer_types()
{
    return {DataType::U8, DataType::S8, DataType::U16, DataType::S16, DataType::U32, DataType::S32};
}

inline std::vector<DataType> float_types()
{
    return {DataType::F16, DataType::F32, DataType::F64};
}

inline std::vector<DataType> all_types()
{
    std::vector<DataType> types = integer_types();
    for (const DataType type : float_types())
    {
        types.push_back(type);
    }
    return types;
}
} // namespace arm_compute::test::datasets
