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

bool ITensorInfo::auto_padding()
{
    const unsigned int across = num_dimensions() > 0 ? 4 : 0;
    const unsigned int down = num_dimensions() > 1 ? 4 : 0;
    return extend_padding(PaddingSize(down, 9 * across, down, across));
}

ValidRegion ITensorInfo::valid_region() const
{
    Coordinates origin;
    origin.set_num_dimensions(num_dimensions());
    return {origin, tensor_shape()};
}

void ITensorInfo::set_valid_region(const ValidRegion &region) const
{
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        ARM_COMPUTE_ERROR_ON_MSG(region.anchor[d] != 0 || region.shape[d] != dimension(d),
                                 "TensorInfo: the valid region is " + to_string(region.shape) + " at " +
                                     to_string(region.anchor) + ", but must be all " + to_string(tensor_shape()) +
                                     " elements; take a CLSubTensor for a part");
    }
}
} // namespace clstat_v1
} // namespace arm_compute
