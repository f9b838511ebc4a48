#include "arm_compute/core/ITensorInfo.h"

#include "arm_compute/core/Utils.h"

namespace arm_compute
{
inline namespace clstat_v1
{
size_t ITensorInfo::element_size() const
{
    return data_type() == DataType::UNKNOWN ? 0 : data_size_from_type(data_type()) * num_channels();
}

std::ptrdiff_t ITensorInfo::offset_element_in_bytes(const Coordinates &position) const
{
    const Strides &strides = strides_in_bytes();
    // Unsigned arithmetic wraps, which is right for negative coordinates.
    size_t offset = offset_first_element_in_bytes();
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        offset += static_cast<size_t>(position[d]) * strides[d];
    }
    return static_cast<std::ptrdiff_t>(offset);
}
} // namespace clstat_v1
} // namespace arm_compute
