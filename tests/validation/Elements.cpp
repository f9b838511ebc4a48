#include "tests/validation/Elements.h"

#include "arm_compute/core/Utils.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <stdexcept>

namespace arm_compute::test
{
namespace
{
constexpr int double_fraction_bits = 52;

uint64_t low_bits(int count)
{
    return (uint64_t{1} << count) - 1;
}

int sign_position(DataType type)
{
    return static_cast<int>(data_size_from_type(type)) * 8 - 1;
}

uint64_t bits_of(double value)
{
    uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    return bits;
}

double from_bits(uint64_t bits)
{
    double value = 0;
    std::memcpy(&value, &bits, sizeof(value));
    return value;
}

double decode_magnitude(const TypeLimits &limits, uint64_t bits)
{
    const uint64_t fraction = bits & low_bits(limits.fraction_bits);
    const auto field = static_cast<int>(bits >> limits.fraction_bits);
    if (field > 2 * limits.max_exponent)
    {
        return from_bits(bits_of(inf) | fraction << (double_fraction_bits - limits.fraction_bits));
    }
    const uint64_t hidden_bit = field == 0 ? 0 : uint64_t{1} << limits.fraction_bits;
    return std::ldexp(static_cast<double>(hidden_bit | fraction), limits.unit_exponent() + std::max(field - 1, 0));
}

uint64_t encode_magnitude(const TypeLimits &limits, double magnitude)
{
    if (!std::isfinite(magnitude))
    {
        const uint64_t payload = bits_of(magnitude) & low_bits(double_fraction_bits);
        return static_cast<uint64_t>(2 * limits.max_exponent + 1) << limits.fraction_bits |
               payload >> (double_fraction_bits - limits.fraction_bits);
    }
    const int exponent = std::max(std::ilogb(magnitude), limits.min_exponent);
    // The hidden bit carries into the exponent field.
    return (static_cast<uint64_t>(exponent - limits.min_exponent) << limits.fraction_bits) +
           static_cast<uint64_t>(std::ldexp(magnitude, limits.fraction_bits - exponent));
}

/** Calls `visit(index, byte offset)` for each value of @p values. */
template <typename Visitor>
void for_each_value(const HostTensor &values, const ITensorInfo &info, const Visitor &visit)
{
    const Strides &strides = info.strides_in_bytes();
    const size_t value_size = data_size_from_type(values.data_type());
    size_t index = 0;
    for (size_t image = 0; image < values.num_images(); ++image)
    {
        size_t corner = info.offset_first_element_in_bytes();
        size_t rest = image;
        for (size_t dimension = 2; rest != 0; ++dimension)
        {
            corner += rest % values.shape()[dimension] * strides[dimension];
            rest /= values.shape()[dimension];
        }
        for (size_t y = 0; y < values.height(); ++y)
        {
            for (size_t x = 0; x < values.width(); ++x)
            {
                for (size_t channel = 0; channel < values.num_channels(); ++channel)
                {
                    visit(index++, corner + y * strides[1] + x * strides[0] + channel * value_size);
                }
            }
        }
    }
}
} // namespace

TypeLimits limits_of(DataType type)
{
    switch (type)
    {
        case DataType::U8:
            return {0, 255, 0, 0, 0};
        case DataType::S8:
            return {-128, 127, 0, 0, 0};
        case DataType::U16:
            return {0, 65535, 0, 0, 0};
        case DataType::S16:
            return {-32768, 32767, 0, 0, 0};
        case DataType::U32:
            return {0, 4294967295.0, 0, 0, 0};
        case DataType::S32:
            return {-2147483648.0, 2147483647.0, 0, 0, 0};
        case DataType::F16:
            return {-65504, 65504, 10, -14, 15};
        case DataType::F32:
            return {-0x1.fffffep127, 0x1.fffffep127, 23, -126, 127};
        case DataType::F64:
            return {-0x1.fffffffffffffp1023, 0x1.fffffffffffffp1023, 52, -1022, 1023};
        default:
            throw std::logic_error("a double cannot stand for values of " + string_from_data_type(type));
    }
}

Selection as_stored(Selection selection, DataType type, bool is_of_difference)
{
    const TypeLimits limits = limits_of(type);
    const auto nearest = [&limits](double number)
    {
        if (limits.fraction_bits == 0 || number == 0 || !std::isfinite(number))
        {
            return number;
        }
        const double step = std::ldexp(1.0, std::max(std::ilogb(number), limits.min_exponent) - limits.fraction_bits);
        const double stored = number - std::remainder(number, step);
        return stored == 0 || std::fabs(stored) > limits.highest ? number : stored;
    };
    if (selection.ignored_value)
    {
        selection.ignored_value = nearest(*selection.ignored_value);
    }
    if (selection.valid_range && !is_of_difference)
    {
        selection.valid_range = {nearest(selection.valid_range->lower), nearest(selection.valid_range->upper)};
    }
    return selection;
}

double decode(DataType type, uint64_t bits)
{
    const TypeLimits limits = limits_of(type);
    const int sign_at = sign_position(type);
    const bool top_bit = (bits >> sign_at & 1) != 0;
    const uint64_t rest = bits & low_bits(sign_at);
    if (is_data_type_float(type))
    {
        return std::copysign(decode_magnitude(limits, rest), top_bit ? -1.0 : 1.0);
    }
    const double top_weight = limits.lowest < 0 ? limits.lowest : (limits.highest + 1) / 2;
    return static_cast<double>(rest) + (top_bit ? top_weight : 0);
}

uint64_t encode(DataType type, double value)
{
    const TypeLimits limits = limits_of(type);
    uint64_t bits = 0;
    if (is_data_type_float(type))
    {
        bits =
            encode_magnitude(limits, std::fabs(value)) | (std::signbit(value) ? low_bits(sign_position(type)) + 1 : 0);
    }
    else if (value >= limits.lowest && value <= limits.highest)
    {
        bits = static_cast<uint64_t>(static_cast<int64_t>(value)) & low_bits(sign_position(type) + 1);
    }
    const double stored = decode(type, bits);
    if (std::isnan(value) ? !std::isnan(stored) : stored != value)
    {
        throw std::logic_error(string_from_data_type(type) + " cannot hold " + std::to_string(value));
    }
    return bits;
}

// Copying a word's first bytes takes its low ones: hosts and devices are little-endian.
void write_elements(const HostTensor &values, const ITensorInfo &info, uint8_t *buffer)
{
    const size_t value_size = data_size_from_type(values.data_type());
    for_each_value(values, info,
                   [&](size_t index, size_t offset)
                   {
                       const uint64_t bits = encode(values.data_type(), values[index]);
                       std::memcpy(buffer + offset, &bits, value_size);
                   });
}

HostTensor read_elements(const ITensorInfo &info, const uint8_t *buffer)
{
    HostTensor values(info.tensor_shape(), info.data_type(), info.num_channels());
    const size_t value_size = data_size_from_type(info.data_type());
    for_each_value(values, info,
                   [&](size_t index, size_t offset)
                   {
                       uint64_t bits = 0;
                       std::memcpy(&bits, buffer + offset, value_size);
                       values[index] = decode(info.data_type(), bits);
                   });
    return values;
}
} // namespace arm_compute::test
