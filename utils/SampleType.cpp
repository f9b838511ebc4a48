#include "utils/SampleType.h"

#include "arm_compute/core/Utils.h"

#include <array>
#include <cmath>
#include <utility>

namespace clstat::io
{
using arm_compute::DataType;

std::string SampleType::name() const
{
    if (kind == Kind::Bool)
    {
        return "bool";
    }
    const char *const integer = kind == Kind::Signed ? "int" : "uint";
    return (kind == Kind::Float ? "float" : integer) + std::to_string(8 * bytes);
}

DataType SampleType::data_type() const
{
    static constexpr std::array<std::pair<SampleType, DataType>, 12> types{{
        {{Kind::Bool, 1}, DataType::U8},
        {{Kind::Unsigned, 1}, DataType::U8},
        {{Kind::Unsigned, 2}, DataType::U16},
        {{Kind::Unsigned, 4}, DataType::U32},
        {{Kind::Unsigned, 8}, DataType::U64},
        {{Kind::Signed, 1}, DataType::S8},
        {{Kind::Signed, 2}, DataType::S16},
        {{Kind::Signed, 4}, DataType::S32},
        {{Kind::Signed, 8}, DataType::S64},
        {{Kind::Float, 2}, DataType::F16},
        {{Kind::Float, 4}, DataType::F32},
        {{Kind::Float, 8}, DataType::F64},
    }};
    for (const auto &[sample_type, tensor_type] : types)
    {
        if (sample_type == *this)
        {
            return tensor_type;
        }
    }
    return DataType::UNKNOWN;
}

SampleType SampleType::of(DataType type)
{
    const size_t size = arm_compute::data_size_from_type(type);
    const bool is_unsigned = type == DataType::QASYMM8 || type == SampleType{Kind::Unsigned, size}.data_type();
    return {arm_compute::is_data_type_float(type) ? Kind::Float : (is_unsigned ? Kind::Unsigned : Kind::Signed), size};
}

double SampleType::lowest() const
{
    return kind == Kind::Signed ? -std::ldexp(1.0, static_cast<int>(8 * bytes) - 1) : 0;
}

double SampleType::highest() const
{
    return kind == Kind::Bool ? 1 : std::ldexp(1.0, static_cast<int>(8 * bytes)) + lowest() - 1;
}
} // namespace clstat::io
