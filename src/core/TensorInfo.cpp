#include "arm_compute/core/TensorInfo.h"

#include "src/core/CheckedSize.h"
#include "src/core/Extent.h"
#include "src/core/Formats.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
PaddingSize wider_of(const PaddingSize &a, const PaddingSize &b)
{
    return {std::max(a.top, b.top), std::max(a.right, b.right), std::max(a.bottom, b.bottom), std::max(a.left, b.left)};
}

size_t size_of_element(size_t num_channels, DataType data_type)
{
    return data_type == DataType::UNKNOWN ? 0 : checked_product(num_channels, data_size_from_type(data_type));
}

/** Bytes from the start of the first element to the end of the farthest after it. */
size_t extent_in_bytes(const TensorShape &shape, const Strides &strides, size_t element_size)
{
    if (shape.total_size() == 0)
    {
        return 0;
    }
    size_t extent = element_size;
    for (size_t d = 0; d < shape.num_dimensions(); ++d)
    {
        ARM_COMPUTE_ERROR_ON_MSG(shape[d] > 1 && strides[d] == 0 && d >= strides.num_dimensions(),
                                 "TensorInfo: the shape is " + to_string(shape) + " but dimension " +
                                     std::to_string(d) + " has no stride; each dimension needs one");
        extent = checked_sum(extent, checked_product(shape[d] - 1, strides.step(d) < 0 ? 0 : strides[d]));
    }
    return extent;
}
} // namespace

TensorInfo::TensorInfo(const ITensorInfo &info)
{
    if (const auto *same_kind = dynamic_cast<const TensorInfo *>(&info))
    {
        *this = *same_kind;
        return;
    }
    init(info.tensor_shape(), info.num_channels(), info.data_type(), info.strides_in_bytes(),
         info.offset_first_element_in_bytes(), info.total_size());
    _quantization_info = info.quantization_info();
    _data_layout = info.data_layout();
    _format = info.format();
}

TensorInfo::TensorInfo(unsigned int width, unsigned int height, Format format)
    : TensorInfo(TensorShape(width, height), format)
{
}

TensorInfo::TensorInfo(const TensorShape &shape, Format format)
    : TensorInfo(shape, num_channels_from_format(format), data_type_from_format(format))
{
    _format = format;
}

TensorInfo::TensorInfo(const TensorShape &shape, size_t num_channels, DataType data_type, DataLayout data_layout)
    : TensorInfo(shape, num_channels, data_type)
{
    _data_layout = data_layout;
}

TensorInfo::TensorInfo(const TensorShape &shape, size_t num_channels, DataType data_type,
                       const QuantizationInfo &quantization_info)
    : _quantization_info(quantization_info)
{
    lay_out(shape, num_channels, data_type, PaddingSize());
}

void TensorInfo::init(const TensorShape &shape, Format format)
{
    *this = TensorInfo(shape, format);
}

void TensorInfo::init(const TensorShape &shape, size_t num_channels, DataType data_type)
{
    *this = TensorInfo(shape, num_channels, data_type);
}

void TensorInfo::init(const TensorShape &shape, Format format, const Strides &strides_in_bytes,
                      size_t offset_first_element_in_bytes, size_t total_size_in_bytes)
{
    init(shape, num_channels_from_format(format), data_type_from_format(format), strides_in_bytes,
         offset_first_element_in_bytes, total_size_in_bytes);
    _format = format;
}

size_t TensorInfo::init_auto_padding(const TensorShape &shape, Format format)
{
    init(shape, format);
    auto_padding();
    return _total_size;
}

size_t TensorInfo::init_auto_padding(const TensorShape &shape, size_t num_channels, DataType data_type)
{
    init(shape, num_channels, data_type);
    auto_padding();
    return _total_size;
}

void TensorInfo::init(const TensorShape &shape, size_t num_channels, DataType data_type,
                      const Strides &strides_in_bytes, size_t offset_first_element_in_bytes, size_t total_size_in_bytes)
{
    const size_t extent = extent_in_bytes(shape, strides_in_bytes, size_of_element(num_channels, data_type));
    const size_t needed = extent == 0 ? 0 : checked_sum(offset_first_element_in_bytes, extent);
    ARM_COMPUTE_ERROR_ON_MSG(needed > total_size_in_bytes,
                             "TensorInfo: the total size is " + std::to_string(total_size_in_bytes) + " bytes, but " +
                                 to_string(shape) + " elements with these strides and this offset need " +
                                 std::to_string(needed));
    const size_t before = extent == 0 ? 0 : bytes_before_first(shape, strides_in_bytes);
    ARM_COMPUTE_ERROR_ON_MSG(before > offset_first_element_in_bytes,
                             "TensorInfo: the offset is " + std::to_string(offset_first_element_in_bytes) +
                                 " bytes, but " + to_string(shape) + " elements with these negative strides need " +
                                 std::to_string(before) + " before the first");
    TensorInfo info;
    info._shape = shape;
    info._data_type = data_type;
    info._num_channels = num_channels;
    info._strides = strides_in_bytes;
    info._offset = offset_first_element_in_bytes;
    info._total_size = total_size_in_bytes;
    info._has_explicit_strides = true;
    *this = std::move(info);
}

void TensorInfo::lay_out(const TensorShape &shape, size_t num_channels, DataType data_type, const PaddingSize &padding)
{
    const std::array<size_t, MAX_DIMS> extra{checked_sum(padding.left, padding.right),
                                             checked_sum(padding.top, padding.bottom)};
    Strides strides;
    size_t size = size_of_element(num_channels, data_type);
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        strides[d] = size;
        size = checked_product(size, checked_sum(shape[d], extra[d]));
    }
    strides.set_num_dimensions(shape.num_dimensions());

    // Nothing changes unless all of the above fits.
    _shape = shape;
    _data_type = data_type;
    _num_channels = num_channels;
    _padding = padding;
    _strides = strides;
    _offset = padding.top * strides[1] + padding.left * strides[0];
    _total_size = size;
    _has_explicit_strides = false;
}

void TensorInfo::drop_requested_padding()
{
    if (_padding != _callers_padding)
    {
        lay_out(_shape, _num_channels, _data_type, _callers_padding);
    }
}

std::unique_ptr<ITensorInfo> TensorInfo::clone() const
{
    return std::make_unique<TensorInfo>(*this);
}

const TensorShape &TensorInfo::tensor_shape() const
{
    return _shape;
}

DataType TensorInfo::data_type() const
{
    return _data_type;
}

size_t TensorInfo::num_channels() const
{
    return _num_channels;
}

Format TensorInfo::format() const
{
    const Format plain = format_of(_num_channels, _data_type);
    return plain == Format::UV88 && _format == Format::YUYV422 ? _format : plain;
}

DataLayout TensorInfo::data_layout() const
{
    return _data_layout;
}

QuantizationInfo TensorInfo::quantization_info() const
{
    return _quantization_info;
}

ITensorInfo &TensorInfo::set_tensor_shape(const TensorShape &shape)
{
    if (shape != _shape)
    {
        lay_out(shape, _num_channels, _data_type, _padding);
    }
    return *this;
}

ITensorInfo &TensorInfo::set_data_type(DataType data_type)
{
    if (data_type != _data_type)
    {
        lay_out(_shape, std::max<size_t>(_num_channels, 1), data_type, _padding);
    }
    return *this;
}

ITensorInfo &TensorInfo::set_num_channels(int num_channels)
{
    ARM_COMPUTE_ERROR_ON_MSG(num_channels < 1, "TensorInfo: the number of channels is " + std::to_string(num_channels) +
                                                   "; it must be at least 1");
    if (static_cast<size_t>(num_channels) != _num_channels)
    {
        lay_out(_shape, num_channels, _data_type, _padding);
    }
    return *this;
}

ITensorInfo &TensorInfo::set_format(Format format)
{
    const DataType data_type = data_type_from_format(format);
    if (data_type != _data_type || num_channels_from_format(format) != _num_channels)
    {
        lay_out(_shape, num_channels_from_format(format), data_type, _padding);
    }
    _format = format;
    return *this;
}

ITensorInfo &TensorInfo::set_data_layout(const DataLayout &data_layout)
{
    _data_layout = data_layout;
    return *this;
}

ITensorInfo &TensorInfo::set_quantization_info(const QuantizationInfo &quantization_info)
{
    _quantization_info = quantization_info;
    return *this;
}

const Strides &TensorInfo::strides_in_bytes() const
{
    return _strides;
}

size_t TensorInfo::offset_first_element_in_bytes() const
{
    return _offset;
}

size_t TensorInfo::total_size() const
{
    return _total_size;
}

PaddingSize TensorInfo::padding() const
{
    return _padding;
}

bool TensorInfo::extend_padding(const PaddingSize &padding)
{
    ARM_COMPUTE_ERROR_ON_MSG(!is_resizable(), "TensorInfo: the tensor has memory or explicit strides; padding can be "
                                              "extended only before it has either");
    const bool changed = request_padding(padding);
    _callers_padding = wider_of(_callers_padding, padding);
    return changed;
}

bool TensorInfo::request_padding(const PaddingSize &padding)
{
    const PaddingSize wider = wider_of(_padding, padding);
    if (!is_resizable() || wider == _padding)
    {
        return false;
    }
    lay_out(_shape, _num_channels, _data_type, wider);
    return true;
}

bool TensorInfo::is_resizable() const
{
    return _is_resizable && !_has_explicit_strides;
}

ITensorInfo &TensorInfo::set_is_resizable(bool is_resizable)
{
    _is_resizable = is_resizable;
    return *this;
}
} // namespace clstat_v1
} // namespace arm_compute
