#include "tools/clstat/input/ShownImage.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/input/AxisNames.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/Strided.h"
#include "utils/Derivation.h"
#include "utils/OpenImage.h"
#include "utils/Shape.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace clstat::cli
{
namespace
{
using io::AxisName;

/** As stored, but for what the options set aside. */
io::Description description_of(const io::ImageReader &reader, const FrameOptions &options)
{
    io::Description description = reader.description();
    const io::ImageLayout &layout = reader.layout();
    std::vector<io::ArrayAxis> &axes = description.axes;
    axes = axes.empty() ? layout.axes : axes;
    if (axes.empty())
    {
        axes = {{AxisName::Row, layout.height}, {AxisName::Column, layout.width}};
        axes.insert(axes.begin(), layout.frames > 1 ? 1 : 0, {AxisName::Time, layout.frames});
        axes.insert(axes.end(), layout.channels > 1 ? 1 : 0, {AxisName::Channel, layout.channels});
    }
    const size_t leading = leading_axes(axes);
    if (leading > 0 && axes[leading - 1].name == AxisName::None &&
        options.read.axis_order == io::AxisOrder::ChannelsFirst)
    {
        axes[leading - 1].name = AxisName::Channel;
    }
    description.bad = options.keeps_bad_values ? io::BadValues() : description.bad;
    return description;
}
} // namespace

ShownImage::ShownImage(const std::string &name, const FrameOptions &options, const Meaning *known)
    : _reader(io::open_image(name, options.read)),
      _description(known != nullptr ? io::Description{known->axes, known->bad, known->orientation}
                                    : description_of(*_reader, options)),
      _meaning{_description.axes, _description.bad, _description.orientation},
      _turn(options.keeps_orientation ? io::Orientation::TopLeft : _description.orientation),
      _layout(_reader->layout()), _order(_description.axes), _planes(_order.place_of(_order.count() - 1).channel + 1),
      _rule(_description.bad, _layout.data_type),
      _rounds_all(options.as_f32), _values{arm_compute::data_size_from_type(_layout.data_type)}
{
    check_axes();
    _layout.axes.clear();
    _layout.frames /= _planes;
    _layout.channels *= _planes;
    if (_turn != io::Orientation::TopLeft)
    {
        _description = io::turned(std::move(_description));
        _layout.is_seekable = false;
    }
    if (_turn >= io::Orientation::LeftTop)
    {
        std::swap(_layout.width, _layout.height);
    }
}

void ShownImage::check_axes() const
{
    const std::vector<io::ArrayAxis> &axes = _description.axes;
    if (_order.count() != _layout.frames ||
        io::count_values(io::shape_of(axes)) != io::saturating_product({_layout.frames, _layout.frame_values()}))
    {
        throw io::FileError(name(), "its axes " + axes_text(axes) + " do not fit its " +
                                        std::to_string(_layout.frames) + " images of " + _layout.describe());
    }
    if (io::saturating_product({_planes, _layout.frame_bytes()}) >
        std::min<uint64_t>(io::ImageReader::max_frame_bytes, SIZE_MAX / 2))
    {
        throw io::FileError(name(), "its axes " + axes_text(axes) + " make a frame that is too large");
    }
}

const ShownImage::Meaning &ShownImage::meaning() const
{
    return _meaning;
}

const std::string &ShownImage::name() const
{
    return _reader->name();
}

const io::ImageLayout &ShownImage::layout() const
{
    return _layout;
}

const io::Description &ShownImage::description() const
{
    return _description;
}

size_t ShownImage::planes() const
{
    return _planes;
}

void ShownImage::report_notices() const
{
    for (const std::string &notice : _description.notices)
    {
        report_once(name(), notice);
    }
    if (_turn != io::Orientation::TopLeft)
    {
        report_once(name(), turn_text(_turn) + ", as viewers do; --no-rotate takes it as it is stored");
    }
}

void ShownImage::read(const FrameRows &part, uint8_t *values, uint8_t *good, const io::MayRound &may_round)
{
    const size_t count = part.rows.count * _layout.width * (_layout.channels / (part.plane ? _planes : 1));
    if (good != nullptr && _description.bad.has_flags)
    {
        const auto read_flags = [this](size_t plane, io::Span rows, uint8_t *flags, const io::MayRound & /*unused*/)
        {
            _reader->read_bad_flags(plane, rows, flags);
        };
        read_upright(_flags, read_flags, part, good, {});
        std::transform(good, good + count, good, [](uint8_t flag) { return flag == 0 ? 1 : 0; });
    }
    else if (good != nullptr)
    {
        std::fill_n(good, count, uint8_t{1});
    }
    const auto read_values = [this](size_t plane, io::Span rows, uint8_t *destination, const io::MayRound &is_unused)
    {
        _reader->read_rows(plane, rows, destination,
                           [&](size_t index, double value)
                           { return _rounds_all || _rule.is_bad(value) || is_unused(index, value); });
    };
    read_upright(_values, read_values, part, values,
                 [&](size_t index, double value)
                 { return (good != nullptr && good[index] == 0) || (may_round && may_round(index, value)); });
    if (good != nullptr)
    {
        _rule.judge(values, count, good);
    }
}

void ShownImage::read_upright(Layer &layer, const ReadPlane &read_plane, const FrameRows &part, uint8_t *destination,
                              const io::MayRound &may_round)
{
    if (_turn == io::Orientation::TopLeft)
    {
        read_stored(layer.value_bytes, read_plane, part, destination, may_round);
        return;
    }
    if (!layer.turned || layer.turned_part.frame != part.frame || layer.turned_part.plane != part.plane)
    {
        const io::ImageLayout &stored = _reader->layout();
        // Which of the frame's values will be used is not known yet.
        const auto read_rows = [&](io::Span rows, uint8_t *block)
        {
            read_stored(layer.value_bytes, read_plane, {part.frame, rows, part.plane}, block,
                        [](size_t /*index*/, double /*value*/) { return false; });
        };
        layer.turned.emplace(name(), _turn, stored.width, stored.height,
                             stored.channels * (part.plane ? 1 : _planes) * layer.value_bytes, read_rows);
        layer.turned_part = part;
    }
    layer.turned->read(part.rows, destination);
}

void ShownImage::read_stored(size_t value_bytes, const ReadPlane &read_plane, const FrameRows &part,
                             uint8_t *destination, const io::MayRound &may_round)
{
    if (part.plane || _planes == 1)
    {
        read_plane(_order.plane_at({part.frame, part.plane.value_or(0)}), part.rows, destination, may_round);
        return;
    }
    const size_t width = _reader->layout().width;
    const size_t channels = _reader->layout().channels;
    const size_t pixel_bytes = channels * value_bytes;
    std::vector<uint8_t> block;
    for (size_t plane = 0; plane < _planes; ++plane)
    {
        for (const io::Span &rows : io::blocks_of(part.rows, width * pixel_bytes))
        {
            // Counted in the pixels of a plane.
            const size_t start = (rows.first - part.rows.first) * width * _planes + plane;
            block.resize(rows.count * width * pixel_bytes);
            read_plane(_order.plane_at({part.frame, plane}), rows, block.data(),
                       [&](size_t index, double value) {
                           return may_round((start + index / channels * _planes) * channels + index % channels, value);
                       });
            scatter(block.data(), destination + start * pixel_bytes, _planes, rows.count * width, pixel_bytes);
        }
    }
}
} // namespace clstat::cli
