#include "utils/ImageReader.h"

#include "arm_compute/core/Utils.h"
#include "utils/Bytes.h"
#include "utils/readers/WideIntegers.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <array>
#include <limits>
#include <utility>

namespace clstat::io
{
namespace
{
bool is_wide(const SampleType &type)
{
    return type.is_integer() && type.bytes == sizeof(uint64_t);
}
} // namespace

std::vector<Span> blocks_of(Span rows, size_t row_bytes)
{
    const size_t most = std::max<size_t>((size_t{4} << 20U) / row_bytes, 1);
    std::vector<Span> blocks;
    for (size_t y = rows.first; y < rows.end(); y += most)
    {
        blocks.push_back({y, std::min(most, rows.end() - y)});
    }
    return blocks;
}

size_t ImageLayout::row_bytes() const
{
    return width * channels * arm_compute::data_size_from_type(data_type);
}

size_t ImageLayout::frame_bytes() const
{
    return height * row_bytes();
}

std::string ImageLayout::describe() const
{
    return size_text(width, height) + " with " + counted(channels, "channel") + " of " + sample_type.name();
}

ImageReader::ImageReader(InputFile file) : _file(std::move(file))
{
}

const std::string &ImageReader::name() const
{
    return _file.name();
}

const ImageLayout &ImageReader::layout() const
{
    return _layout;
}

Description ImageReader::description() const
{
    return {_layout.axes};
}

void ImageReader::read_bad_flags(size_t /*frame*/, Span rows, uint8_t *destination)
{
    std::fill_n(destination, rows.count * _layout.width * _layout.channels, uint8_t{0});
}

const InputFile &ImageReader::file() const
{
    return _file;
}

void ImageReader::mark_unseekable()
{
    _layout.is_seekable = false;
}

template <typename Take>
void ImageReader::decode_wide(size_t frame, Span rows, const Take &take)
{
    const size_t row_values = _layout.width * _layout.channels;
    std::vector<uint8_t> block;
    for (const Span &some : blocks_of(rows, row_values * sizeof(uint64_t)))
    {
        block.resize(some.count * row_values * sizeof(uint64_t));
        decode(frame, some, block.data());
        take(block.data(), some.count * row_values);
    }
}

void ImageReader::set_layout(const ImageLayout &layout)
{
    const uint64_t row_bytes = saturating_product({layout.width, layout.channels, layout.sample_type.bytes});
    const uint64_t limit = std::min<uint64_t>(max_frame_bytes, std::numeric_limits<size_t>::max() / 2);
    if (saturating_product({row_bytes, layout.height}) > limit)
    {
        _file.fail("the header claims a frame of " + layout.describe() + ", but the limit is " +
                   std::to_string(limit >> 30U) + " GiB");
    }
    check_unit("a row", row_bytes);
    _layout = layout;
    _layout.data_type = layout.sample_type.data_type();
    if (is_wide(layout.sample_type))
    {
        WideIntegerNarrower narrower(layout.sample_type);
        for (size_t frame = 0; frame < layout.frames; ++frame)
        {
            decode_wide(frame, {0, layout.height},
                        [&](const uint8_t *values, size_t count) { narrower.examine(values, count); });
        }
        _layout.data_type = narrower.narrowest_type();
        _layout.is_seekable = false;
    }
}

void ImageReader::check_unit(const std::string &unit, uint64_t bytes) const
{
    if (bytes > max_unit_bytes)
    {
        _file.fail("the header claims " + unit + " of " + std::to_string(bytes) +
                   " bytes, but the limit for what is decoded in one piece is " +
                   std::to_string(max_unit_bytes >> 30U) + " GiB");
    }
}

ImageLayout ImageReader::layout_of_axes(std::vector<ArrayAxis> axes) const
{
    const std::vector<uint64_t> shape = shape_of(axes);
    const auto refuse = [&](const std::string &cause)
    {
        _file.fail("the array of shape " + shape_text(shape) + " " + cause);
    };
    if (count_values(shape) == 0)
    {
        refuse("holds no values; an image needs at least one");
    }
    std::array<uint64_t, 4> sizes{1, 1, 1, 1};
    auto &[frames, height, width, channels] = sizes;
    bool is_in_pixel = false;
    for (const ArrayAxis &axis : axes)
    {
        uint64_t &size = axis.name == AxisName::Row      ? height
                         : axis.name == AxisName::Column ? width
                                                         : (is_in_pixel ? channels : frames);
        size = saturating_product({size, axis.size});
        is_in_pixel = is_in_pixel || axis.name == AxisName::Column;
    }
    if (*std::max_element(sizes.begin(), sizes.end()) >= std::numeric_limits<size_t>::max())
    {
        refuse("is more than this machine can address");
    }
    ImageLayout layout{static_cast<size_t>(width), static_cast<size_t>(height), static_cast<size_t>(channels),
                       static_cast<size_t>(frames)};
    layout.axes = std::move(axes);
    return layout;
}

ImageLayout ImageReader::name_axes(const std::vector<uint64_t> &shape, AxisOrder order) const
{
    if (shape.size() < 3)
    {
        order = AxisOrder::Planes;
    }
    else if (order == AxisOrder::Guess)
    {
        order = shape.back() <= max_channels ? AxisOrder::ChannelsLast : AxisOrder::Planes;
    }
    // From the last axis backwards.
    std::vector<AxisName> names{AxisName::Column, AxisName::Row};
    if (order != AxisOrder::Planes)
    {
        names.insert(order == AxisOrder::ChannelsLast ? names.begin() : names.end(),
                     order == AxisOrder::FramesFirst ? AxisName::Time : AxisName::Channel);
    }
    names.resize(shape.size(), AxisName::None);
    std::vector<ArrayAxis> axes;
    for (const uint64_t size : shape)
    {
        axes.push_back({names[shape.size() - 1 - axes.size()], size});
    }
    return layout_of_axes(std::move(axes));
}

void ImageReader::read_rows(size_t frame, Span rows, uint8_t *destination, const MayRound &may_round)
{
    if (frame >= _layout.frames || rows.end() > _layout.height)
    {
        _file.fail("it has changed since it was first read");
    }
    if (!is_wide(_layout.sample_type))
    {
        decode(frame, rows, destination);
        return;
    }
    size_t first = 0;
    decode_wide(frame, rows,
                [&](const uint8_t *values, size_t count)
                {
                    if (_layout.data_type == arm_compute::DataType::F64)
                    {
                        check_exact(_file, values, _layout.sample_type, count,
                                    [&](size_t index, double value)
                                    { return may_round && may_round(first + index, value); });
                    }
                    first += count;
                    narrow(values, _layout.sample_type, count, destination, _layout.data_type);
                    destination += count * arm_compute::data_size_from_type(_layout.data_type);
                });
}

void ImageReader::read_frame(size_t frame, uint8_t *destination)
{
    read_rows(frame, {0, _layout.height}, destination);
}
} // namespace clstat::io
