#pragma once

#include "arm_compute/core/Types.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Bytes in one value of this type. Throws for UNKNOWN. */
size_t data_size_from_type(DataType data_type);
/** True for F16, F32 and F64. */
bool is_data_type_float(DataType data_type);
/** The enumerator's name, such as "U8". */
const std::string &string_from_data_type(DataType data_type);

/** The type of a format's channels. Throws for NV12. */
DataType data_type_from_format(Format format);
/** How many channels a format interleaves; 0 for UNKNOWN. */
size_t num_channels_from_format(Format format);

/** A shape as "640x480". */
std::string to_string(const TensorShape &shape);
/** A position as "(3, 4)". */
std::string to_string(const Coordinates &coordinates);

/** The smallest multiple of @p divisor that is at least @p value, which must not be negative. */
template <typename S, typename T>
constexpr auto ceil_to_multiple(S value, T divisor)
{
    return (value + divisor - 1) / divisor * divisor;
}
} // namespace clstat_v1
} // namespace arm_compute
