#include "utils/readers/WideIntegers.h"

#include "utils/Bytes.h"

#include <limits>
#include <string>

namespace clstat::io
{
namespace
{
using arm_compute::DataType;

double as_double(uint64_t bits, SampleType type)
{
    return type.kind == SampleType::Kind::Signed ? static_cast<double>(static_cast<int64_t>(bits))
                                                 : static_cast<double>(bits);
}

/** Whether the bits from the highest set one to the lowest fit a double's significand. */
bool fits_double(uint64_t magnitude)
{
    constexpr uint64_t limit = uint64_t{1} << static_cast<unsigned int>(std::numeric_limits<double>::digits);
    while (magnitude >= limit && magnitude % 2 == 0)
    {
        magnitude /= 2;
    }
    return magnitude < limit;
}

template <typename T>
bool within(double value)
{
    return value >= std::numeric_limits<T>::min() && value <= std::numeric_limits<T>::max();
}
} // namespace

WideIntegerNarrower::WideIntegerNarrower(SampleType type) : _type(type)
{
}

void WideIntegerNarrower::examine(const uint8_t *values, size_t count)
{
    for (size_t i = 0; i < count; ++i)
    {
        const double value = as_double(load<uint64_t>(values, i), _type);
        _fits_s32 = _fits_s32 && within<int32_t>(value);
        _fits_u32 = _fits_u32 && within<uint32_t>(value);
    }
}

DataType WideIntegerNarrower::narrowest_type() const
{
    if (_fits_s32)
    {
        return DataType::S32;
    }
    return _fits_u32 ? DataType::U32 : DataType::F64;
}

void check_exact(const InputFile &file, const uint8_t *values, SampleType type, size_t count, const MayRound &may_round)
{
    for (size_t i = 0; i < count; ++i)
    {
        const auto bits = load<uint64_t>(values, i);
        const double value = as_double(bits, type);
        const uint64_t magnitude = value < 0 ? 0 - bits : bits;
        if (!fits_double(magnitude) && !may_round(i, value))
        {
            file.fail("the " + type.name() + " value " + (value < 0 ? "-" : "") + std::to_string(magnitude) +
                      " does not convert without loss; 64-bit integers must fit int32, uint32 or float64");
        }
    }
}

void narrow(const uint8_t *values, SampleType type, size_t count, uint8_t *destination, DataType target)
{
    for (size_t i = 0; i < count; ++i)
    {
        const auto bits = load<uint64_t>(values, i);
        if (target == DataType::F64)
        {
            store(destination, i, as_double(bits, type));
        }
        else
        {
            // In two's complement the low half is the value, signed or not.
            store(destination, i, static_cast<uint32_t>(bits));
        }
    }
}
} // namespace clstat::io
