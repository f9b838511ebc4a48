#pragma once

#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A quantized value q stands for (q - offset) * scale. */
struct UniformQuantizationInfo
{
    float scale{0.f};
    int32_t offset{0};
};

/** The scale and offset of a quantized tensor, or nothing. */
class QuantizationInfo
{
public:
    QuantizationInfo() = default;
    QuantizationInfo(float scale, int32_t offset = 0) : _scale{scale}, _offset{offset}
    {
    }

    const std::vector<float> &scale() const
    {
        return _scale;
    }
    const std::vector<int32_t> &offset() const
    {
        return _offset;
    }
    bool empty() const
    {
        return _scale.empty();
    }
    UniformQuantizationInfo uniform() const
    {
        return empty() ? UniformQuantizationInfo{} : UniformQuantizationInfo{_scale[0], _offset[0]};
    }

    friend bool operator==(const QuantizationInfo &a, const QuantizationInfo &b)
    {
        return a._scale == b._scale && a._offset == b._offset;
    }
    friend bool operator!=(const QuantizationInfo &a, const QuantizationInfo &b)
    {
        return !(a == b);
    }

private:
    std::vector<float> _scale;
    std::vector<int32_t> _offset;
};

/** The nearest quantized value, with ties away from 0, within the type's range. NaN gives the offset. */
uint8_t quantize_qasymm8(float value, const UniformQuantizationInfo &info);
uint8_t quantize_qasymm8(float value, const QuantizationInfo &info);
int8_t quantize_qasymm8_signed(float value, const UniformQuantizationInfo &info);
int8_t quantize_qasymm8_signed(float value, const QuantizationInfo &info);

/** The real number that a quantized value stands for. */
float dequantize_qasymm8(uint8_t value, const UniformQuantizationInfo &info);
float dequantize_qasymm8(uint8_t value, const QuantizationInfo &info);
float dequantize_qasymm8_signed(int8_t value, const UniformQuantizationInfo &info);
float dequantize_qasymm8_signed(int8_t value, const QuantizationInfo &info);
} // namespace clstat_v1
} // namespace arm_compute
