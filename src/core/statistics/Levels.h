#pragma once

#include "arm_compute/core/ITensorInfo.h"
#include "arm_compute/core/Selection.h"
#include "src/core/statistics/ExactTotals.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** U8 or S8 for a quantised type, and else @p type. */
DataType stored_type(DataType type);

/** Whether a tensor, if it is quantised, has one scale above 0 and a zero point within its type. */
Status validate_levels(const ITensorInfo &info);

/** What the codes of a quantised tensor stand for. Kernels work on the codes, and the host converts their results. */
class Levels
{
public:
    /** Nothing unless the tensor is quantised. */
    static std::optional<Levels> of(const ITensorInfo &info);

    int zero_point() const
    {
        return _zero_point;
    }
    double scale() const
    {
        return _scale;
    }

    /** It is exact for a whole or a half code. */
    double real(double code) const
    {
        return (code - _zero_point) * _scale;
    }

    /** Of the codes whose real values @p selection would keep, if those were stored as F32. */
    Selection of_codes(Selection selection) const;

    /** The absolute sum must be that of the distances from the zero point already. */
    void make_real(ExactTotals &totals) const;

private:
    Levels(const UniformQuantizationInfo &quantization, int lowest_code);

    double _scale;
    int _zero_point;
    int _lowest_code;
};
} // namespace clstat_v1
} // namespace arm_compute
