#include "utils/SampleType.h"

#include "arm_compute/core/Utils.h"
#include "utils/Bytes.h"

#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace clstat::io
{
using arm_compute::DataType;

namespace
{
double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double special =
        fraction == 0 ? std::numeric_limits<double>::infinity() : std::numeric_limits<double>::quiet_NaN();
    const double finite = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
    return (bits >> 15 != 0 ? -1 : 1) * (exponent == 31 ? special : finite);
}
} // namespace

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

double SampleType::value_at(const uint8_t *values, size_t index) const
{
    switch (data_type())
    {
        case DataType::U8:
            return values[index];
        case DataType::S8:
            return load<int8_t>(values, index);
        case DataType::U16:
            return load<uint16_t>(values, index);
        case DataType::S16:
            return load<int16_t>(values, index);
        case DataType::U32:
            return load<uint32_t>(values, index);
        case DataType::S32:
            return load<int32_t>(values, index);
        case DataType::U64:
            return static_cast<double>(load<uint64_t>(values, index));
        case DataType::S64:
            return static_cast<double>(load<int64_t>(values, index));
        case DataType::F16:
            return from_half(load<uint16_t>(values, index));
        case DataType::F32:
            return load<float>(values, index);
        default:
            return load<double>(values, index);
    }
}
} // namespace clstat::io
