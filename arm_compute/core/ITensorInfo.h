#pragma once

#include "arm_compute/core/Types.h"

#include <cstddef>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What a tensor holds, and where each element lies in its buffer. An element is a whole pixel. */
class ITensorInfo
{
public:
    virtual ~ITensorInfo() = default;

    /** A copy whose changes touch neither this info nor its parent. */
    virtual std::unique_ptr<ITensorInfo> clone() const = 0;

    virtual const TensorShape &tensor_shape() const = 0;
    virtual DataType data_type() const = 0;
    virtual size_t num_channels() const = 0;
    virtual Format format() const = 0;
    virtual QuantizationInfo quantization_info() const = 0;
    /** NCHW unless it was set. Functions count axes by dimension, so only CLStandardize reads it. */
    virtual DataLayout data_layout() const = 0;

    /** A change of shape, type or channels lays the tensor out anew, in place of any explicit strides. */
    virtual ITensorInfo &set_tensor_shape(const TensorShape &shape) = 0;
    virtual ITensorInfo &set_data_type(DataType data_type) = 0;
    virtual ITensorInfo &set_num_channels(int num_channels) = 0;
    virtual ITensorInfo &set_format(Format format) = 0;
    virtual ITensorInfo &set_data_layout(const DataLayout &data_layout) = 0;
    virtual ITensorInfo &set_quantization_info(const QuantizationInfo &quantization_info) = 0;

    /** The layout may change until the tensor has memory, so kernels read it when they run. */
    virtual const Strides &strides_in_bytes() const = 0;
    virtual size_t offset_first_element_in_bytes() const = 0;
    /** Bytes that the buffer must hold, padding included. A sub-tensor reports its parent's. */
    virtual size_t total_size() const = 0;

    /** The padding around each plane. Gaps left by explicit strides are the caller's, and do not count. */
    virtual PaddingSize padding() const = 0;
    /** Makes each side's padding at least this large, for good. Throws unless is_resizable().
     *
     * @return True if the layout changed.
     */
    virtual bool extend_padding(const PaddingSize &padding) = 0;
    /** A kernel's wish for padding: ignored unless is_resizable(), and withdrawn if the tensor imports memory.
     *
     * @return True if the layout changed.
     */
    virtual bool request_padding(const PaddingSize &padding) = 0;
    /** False once the tensor has memory, and always with explicit strides. */
    virtual bool is_resizable() const = 0;
    virtual ITensorInfo &set_is_resizable(bool is_resizable) = 0;

    size_t dimension(size_t index) const
    {
        return tensor_shape()[index];
    }
    size_t num_dimensions() const
    {
        return tensor_shape().num_dimensions();
    }
    bool has_padding() const
    {
        return !padding().empty();
    }
    /** Extends the padding to 4 elements on each side, and 32 more on the right. No function here needs it. */
    bool auto_padding();
    /** Always the whole tensor, since every function writes all of its output. */
    ValidRegion valid_region() const;
    /** Throws unless that is the whole tensor. */
    void set_valid_region(const ValidRegion &region) const;
    /** Bytes in one element, all channels together; 0 while the type is unknown. */
    size_t element_size() const;
    /** Bytes from the start of the buffer to an element. */
    std::ptrdiff_t offset_element_in_bytes(const Coordinates &position) const;
};
} // namespace clstat_v1
} // namespace arm_compute
