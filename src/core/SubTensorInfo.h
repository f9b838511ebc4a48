#pragma once

#include "arm_compute/core/ITensorInfo.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The metadata of a block of another tensor. Only the block is stored: the layout is the parent's of the moment. */
class SubTensorInfo final : public ITensorInfo
{
public:
    SubTensorInfo(ITensorInfo *parent, const TensorShape &shape, const Coordinates &origin);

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
    void check_inside_parent(const TensorShape &shape) const;
    /** The sides of @p padding that lie on the parent's edge. Beyond the others are the parent's own pixels. */
    PaddingSize on_shared_edges(const PaddingSize &padding) const;

    ITensorInfo *_parent;
    std::unique_ptr<ITensorInfo> _cloned_parent;
    TensorShape _shape;
    Coordinates _origin;
};
} // namespace clstat_v1
} // namespace arm_compute
