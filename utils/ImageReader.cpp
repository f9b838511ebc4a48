#include "utils/ImageReader.h"

#include "arm_compute/core/Utils.h"
#include "utils/Bytes.h"
#include "utils/readers/WideIntegers.h"
#include "utils/Shape.h"
#include "utils/Words.h"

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
    return {};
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

ImageLayout ImageReader::name_axes(const std::vector<uint64_t> &shape, AxisOrder order) const
{
    const auto refuse = [&](const std::string &cause)
    {
        _file.fail("the array of shape " + shape_text(shape) + " " + cause);
    };
    if (shape.size() > 4)
    {
        refuse("has " + std::to_string(shape.size()) + " dimensions; at most 4 can be read");
    }
    if (count_values(shape) == 0)
    {
        refuse("holds no values; an image needs at least one");
    }
    if (!std::all_of(shape.begin(), shape.end(), [](uint64_t size) { return static_cast<size_t>(size) == size; }))
    {
        refuse("is more than this machine can address");
    }

    // Axes that the array lacks have length 1, which leaves the order of its values as it is.
    std::vector<size_t> sizes(shape.begin(), shape.end());
    if (sizes.size() == 3 && order == AxisOrder::Guess)
    {
        order = sizes.back() <= max_channels ? AxisOrder::ChannelsLast : AxisOrder::FramesFirst;
    }
    if (sizes.size() < 3 || (sizes.size() == 3 && order == AxisOrder::FramesFirst))
    {
        sizes.push_back(1);
    }
    sizes.insert(sizes.begin(), 4 - sizes.size(), 1);
    if (sizes[3] > max_channels)
    {
        refuse("has " + std::to_string(sizes[3]) + " channels on its last axis; at most " +
               std::to_string(max_channels) + " can be read");
    }
    ImageLayout layout{sizes[2], sizes[1], sizes[3], sizes[0]};
    layout.shape = shape;
    return layout;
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
