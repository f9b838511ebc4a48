#include "src/core/SubTensorInfo.h"

#include "arm_compute/core/Utils.h"

namespace arm_compute
{
inline namespace clstat_v1
{
SubTensorInfo::SubTensorInfo(ITensorInfo *parent, const TensorShape &shape, const Coordinates &origin)
    : _parent(parent), _shape(shape), _origin(origin)
{
    check_inside_parent(shape);
}

void SubTensorInfo::check_inside_parent(const TensorShape &shape) const
{
    const TensorShape &whole = _parent->tensor_shape();
    ARM_COMPUTE_ERROR_ON_MSG(whole.num_dimensions() == 0,
                             "the parent of a sub-tensor has no shape; initialise it before taking a region");
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        ARM_COMPUTE_ERROR_ON_MSG(
            _origin[d] < 0 || shape[d] > whole[d] || static_cast<size_t>(_origin[d]) > whole[d] - shape[d],
            "the region of " + to_string(shape) + " at " + to_string(_origin) + " reaches outside the " +
                to_string(whole) + " tensor; a sub-tensor must lie inside its parent");
    }
}

PaddingSize SubTensorInfo::on_shared_edges(const PaddingSize &padding) const
{
    const auto reaches_end = [&](size_t d)
    {
        return _origin[d] + _shape[d] == _parent->dimension(d);
    };
    return {_origin.y() == 0 ? padding.top : 0, reaches_end(0) ? padding.right : 0, reaches_end(1) ? padding.bottom : 0,
            _origin.x() == 0 ? padding.left : 0};
}

std::unique_ptr<ITensorInfo> SubTensorInfo::clone() const
{
    auto parent = _parent->clone();
    auto copy = std::make_unique<SubTensorInfo>(parent.get(), _shape, _origin);
    copy->_cloned_parent = std::move(parent);
    return copy;
}

const TensorShape &SubTensorInfo::tensor_shape() const
{
    return _shape;
}

DataType SubTensorInfo::data_type() const
{
    return _parent->data_type();
}

size_t SubTensorInfo::num_channels() const
{
    return _parent->num_channels();
}

Format SubTensorInfo::format() const
{
    return _parent->format();
}

QuantizationInfo SubTensorInfo::quantization_info() const
{
    return _parent->quantization_info();
}

ITensorInfo &SubTensorInfo::set_tensor_shape(const TensorShape &shape)
{
    check_inside_parent(shape);
    _shape = shape;
    return *this;
}

ITensorInfo &SubTensorInfo::set_data_type(DataType data_type)
{
    _parent->set_data_type(data_type);
    return *this;
}

ITensorInfo &SubTensorInfo::set_num_channels(int num_channels)
{
    _parent->set_num_channels(num_channels);
    return *this;
}

ITensorInfo &SubTensorInfo::set_format(Format format)
{
    _parent->set_format(format);
    return *this;
}

DataLayout SubTensorInfo::data_layout() const
{
    return _parent->data_layout();
}

ITensorInfo &SubTensorInfo::set_data_layout(const DataLayout &data_layout)
{
    _parent->set_data_layout(data_layout);
    return *this;
}

ITensorInfo &SubTensorInfo::set_quantization_info(const QuantizationInfo &quantization_info)
{
    _parent->set_quantization_info(quantization_info);
    return *this;
}

const Strides &SubTensorInfo::strides_in_bytes() const
{
    return _parent->strides_in_bytes();
}

size_t SubTensorInfo::offset_first_element_in_bytes() const
{
    // The parent may have been given a smaller shape since.
    check_inside_parent(_shape);
    return static_cast<size_t>(_parent->offset_element_in_bytes(_origin));
}

size_t SubTensorInfo::total_size() const
{
    return _parent->total_size();
}

PaddingSize SubTensorInfo::padding() const
{
    return on_shared_edges(_parent->padding());
}

bool SubTensorInfo::extend_padding(const PaddingSize &padding)
{
    ARM_COMPUTE_ERROR_ON_MSG(on_shared_edges(padding) != padding,
                             "a sub-tensor can be padded only on the sides that it shares with its parent");
    return _parent->extend_padding(padding);
}

bool SubTensorInfo::request_padding(const PaddingSize &padding)
{
    return _parent->request_padding(on_shared_edges(padding));
}

bool SubTensorInfo::is_resizable() const
{
    return _parent->is_resizable();
}

ITensorInfo &SubTensorInfo::set_is_resizable(bool is_resizable)
{
    _parent->set_is_resizable(is_resizable);
    return *this;
}
} // namespace clstat_v1
} // namespace arm_compute
