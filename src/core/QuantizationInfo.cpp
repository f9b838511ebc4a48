#include "arm_compute/core/QuantizationInfo.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
template <typename T>
T quantize(float value, const UniformQuantizationInfo &info)
{
    const double steps = std::round(value / info.scale);
    return static_cast<T>(std::clamp<double>((std::isnan(steps) ? 0 : steps) + info.offset,
                                             std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

float dequantize(int64_t value, const UniformQuantizationInfo &info)
{
    return static_cast<float>(value - info.offset) * info.scale;
}
} // namespace

uint8_t quantize_qasymm8(float value, const UniformQuantizationInfo &info)
{
    return quantize<uint8_t>(value, info);
}

float dequantize_qasymm8(uint8_t value, const UniformQuantizationInfo &info)
{
    return dequantize(value, info);
}

uint8_t quantize_qasymm8(float value, const QuantizationInfo &info)
{
    return quantize<uint8_t>(value, info.uniform());
}

float dequantize_qasymm8(uint8_t value, const QuantizationInfo &info)
{
    return dequantize(value, info.uniform());
}

int8_t quantize_qasymm8_signed(float value, const UniformQuantizationInfo &info)
{
    return quantize<int8_t>(value, info);
}

float dequantize_qasymm8_signed(int8_t value, const UniformQuantizationInfo &info)
{
    return dequantize(value, info);
}

int8_t quantize_qasymm8_signed(float value, const QuantizationInfo &info)
{
    return quantize<int8_t>(value, info.uniform());
}

float dequantize_qasymm8_signed(int8_t value, const QuantizationInfo &info)
{
    return dequantize(value, info.uniform());
}
} // namespace clstat_v1
} // namespace arm_compute
