#pragma once

#include "arm_compute/core/ITensorInfo.h"
#include "arm_compute/core/Utils.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The metadata of a tensor that has a buffer to itself. Rows are dense unless padded or given explicit strides. */
class TensorInfo final : public ITensorInfo
{
public:
    /** An empty info, to be initialised later, or by a function's configure(). */
    TensorInfo() = default;
    /** Copies any info with its layout. That of a sub-tensor becomes explicit strides into the parent's buffer. */
    TensorInfo(const ITensorInfo &info);
    TensorInfo(unsigned int width, unsigned int height, Format format);
    TensorInfo(const TensorShape &shape, Format format);
    TensorInfo(const TensorShape &shape, size_t num_channels, DataType data_type,
               const QuantizationInfo &quantization_info = QuantizationInfo());
    TensorInfo(const TensorShape &shape, size_t num_channels, DataType data_type, DataLayout data_layout);

    /** Starts afresh with dense rows. */
    void init(const TensorShape &shape, Format format);
    void init(const TensorShape &shape, size_t num_channels, DataType data_type);

    /** Starts afresh with the caller's layout, which kernels never pad.
     *
     * Strides and offset may have any value, aligned or not, and strides may be 0 or negative. Throws unless every
     * element lies within @p total_size_in_bytes.
     */
    void init(const TensorShape &shape, Format format, const Strides &strides_in_bytes,
              size_t offset_first_element_in_bytes, size_t total_size_in_bytes);
    void init(const TensorShape &shape, size_t num_channels, DataType data_type, const Strides &strides_in_bytes,
              size_t offset_first_element_in_bytes, size_t total_size_in_bytes);

    /** Starts afresh with auto_padding(). Returns total_size(). */
    size_t init_auto_padding(const TensorShape &shape, Format format);
    size_t init_auto_padding(const TensorShape &shape, size_t num_channels, DataType data_type);

    /** Returns to the caller's layout: undoes request_padding() and keeps extend_padding(). */
    void drop_requested_padding();

    std::unique_ptr<ITensorInfo> clone() const override;
    const TensorShape &tensor_shape() const override;
    DataType data_type() const override;
    size_t num_channels() const override;
    Format format() const override;
    QuantizationInfo quantization_info() const override;
    DataLayout data_layout() const override;
    ITensorInfo &set_tensor_shape(const TensorShape &shape) override;
    ITensorInfo &set_data_type(DataType data_type) override;
    ITensorInfo &set_num_channels(int num_channels) override;
    ITensorInfo &set_format(Format format) override;
    ITensorInfo &set_data_layout(const DataLayout &data_layout) override;
    ITensorInfo &set_quantization_info(const QuantizationInfo &quantization_info) override;
    const Strides &strides_in_bytes() const override;
    size_t offset_first_element_in_bytes() const override;
    size_t total_size() const override;
    PaddingSize padding() const override;
    bool extend_padding(const PaddingSize &padding) override;
    bool request_padding(const PaddingSize &padding) override;
    bool is_resizable() const override;
    ITensorInfo &set_is_resizable(bool is_resizable) override;

private:
    void lay_out(const TensorShape &shape, size_t num_channels, DataType data_type, const PaddingSize &padding);

    TensorShape _shape;
    DataType _data_type{DataType::UNKNOWN};
    size_t _num_channels{0};
    QuantizationInfo _quantization_info;
    DataLayout _data_layout{DataLayout::NCHW};
    /** The one that was asked for, since two formats may have the same type and channels. */
    Format _format{Format::UNKNOWN};
    Strides _strides;
    size_t _offset{0};
    size_t _total_size{0};
    PaddingSize _padding;
    PaddingSize _callers_padding;
    bool _has_explicit_strides{false};
    bool _is_resizable{true};
};
} // namespace clstat_v1
} // namespace arm_compute
