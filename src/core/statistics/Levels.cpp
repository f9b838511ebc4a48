#include "src/core/statistics/Levels.h"

#include "arm_compute/core/Utils.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr int codes = 256;

int lowest_code_of(DataType type)
{
    return type == DataType::QASYMM8_SIGNED ? -codes / 2 : 0;
}
} // namespace

DataType stored_type(DataType type)
{
    return type == DataType::QASYMM8 ? DataType::U8 : (type == DataType::QASYMM8_SIGNED ? DataType::S8 : type);
}

Status validate_levels(const ITensorInfo &info)
{
    const QuantizationInfo quantization = info.quantization_info();
    const auto [scale, zero_point] = quantization.uniform();
    const int lowest = lowest_code_of(info.data_type());
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(
        stored_type(info.data_type()) != info.data_type() &&
            !(scale > 0 && std::isfinite(scale) && zero_point >= lowest && zero_point < lowest + codes),
        "the input is " + string_from_data_type(info.data_type()) +
            "; it needs a QuantizationInfo with a scale above 0, and an offset from " + std::to_string(lowest) +
            " to " + std::to_string(lowest + codes - 1));
    return {};
}

Levels::Levels(const UniformQuantizationInfo &quantization, int lowest_code)
    : _scale(quantization.scale), _zero_point(quantization.offset), _lowest_code(lowest_code)
{
}

std::optional<Levels> Levels::of(const ITensorInfo &info)
{
    if (stored_type(info.data_type()) == info.data_type())
    {
        return std::nullopt;
    }
    return Levels(info.quantization_info().uniform(), lowest_code_of(info.data_type()));
}

Selection Levels::of_codes(Selection selection) const
{
    // A number between two codes matches none.
    constexpr double no_code = 0.5;
    const Selection given = selection;
    selection.ignored_value = given.ignored_value ? std::optional(no_code) : std::nullopt;
    std::optional<ValueRange> range;
    for (int code = _lowest_code; code < _lowest_code + codes; ++code)
    {
        const double value = round_to_type(real(code), DataType::F32);
        if (!is_selected(value, DataType::F32, {false, given.ignored_value}))
        {
            selection.ignored_value = code;
        }
        if (is_selected(value, DataType::F32, {false, std::nullopt, given.valid_range}))
        {
            range = {range ? range->lower : code, static_cast<double>(code)};
        }
    }
    if (given.valid_range)
    {
        selection.valid_range = range.value_or(ValueRange{no_code, no_code});
    }
    return selection;
}

void Levels::make_real(ExactTotals &totals) const
{
    const ExactNumber step = ExactNumber::from_double(_scale);
    const ExactNumber shift = ExactNumber::from_double(-_zero_point);
    const ExactNumber centred = totals.sum + shift * ExactNumber(totals.count);
    totals.squares = (totals.squares + shift * (totals.sum + centred)) * step * step;
    totals.sum = centred * step;
    totals.abs_sum = totals.abs_sum * step;
    totals.min.value = real(totals.min.value);
    totals.max.value = real(totals.max.value);
}
} // namespace clstat_v1
} // namespace arm_compute
