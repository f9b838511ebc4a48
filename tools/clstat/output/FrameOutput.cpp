#include "tools/clstat/output/FrameOutput.h"

#include "tools/clstat/Strided.h"
#include "utils/CreateImage.h"

#include <utility>

namespace clstat::cli
{
namespace
{
ArrayAxes::Stored stored_as(const std::string &name, const FrameSequence &frames, io::Span wanted,
                            const std::vector<std::string> &history)
{
    const io::ImageLayout &layout = frames.layout();
    const ArrayAxes all(frames, {0, 0, layout.width, layout.height});
    const bool is_picked = wanted.count == 1 && frames.total_frames() > 1;
    ArrayAxes::Stored stored = (is_picked ? all.picking(wanted.first) : all).stored({}, io::holds_only_levels(name));
    stored.array.sample_type = layout.sample_type;
    stored.array.history = history;
    stored.numbers = is_picked ? FrameRange{frames.selected()[wanted.first]} : stored.numbers;
    return stored;
}
} // namespace

FrameOutput::FrameOutput(const std::string &name, const FrameSequence &frames, io::Span wanted,
                         const std::vector<std::string> &history)
    : FrameOutput(name, frames.layout(), stored_as(name, frames, wanted, history))
{
}

FrameOutput::FrameOutput(const std::string &name, io::ImageLayout layout, const ArrayAxes::Stored &stored)
    : ArrayOutput(name, stored.array, stored.numbers), _layout(std::move(layout)), _order(stored.order),
      _interleaved(stored.interleaved)
{
}

void FrameOutput::write_frame(const std::vector<uint8_t> &pixels)
{
    // 64-bit integers were read as another type.
    const bool is_narrowed = _layout.sample_type.data_type() != _layout.data_type;
    std::vector<uint8_t> wide(is_narrowed ? _layout.frame_values() * _layout.sample_type.bytes : 0);
    for (size_t i = 0; is_narrowed && i < _layout.frame_values(); ++i)
    {
        _layout.sample_type.store_at(wide.data(), i, io::SampleType::of(_layout.data_type).value_at(pixels.data(), i));
    }
    const uint8_t *const values = is_narrowed ? wide.data() : pixels.data();
    _interleaved == _layout.channels ? write(values, _layout.frame_values()) : write_planes(values);
}

void FrameOutput::write_planes(const uint8_t *pixels)
{
    const size_t area = _layout.width * _layout.height;
    const size_t pixel_bytes = _interleaved * _layout.sample_type.bytes;
    std::vector<uint8_t> plane(area * pixel_bytes);
    for (size_t channel = 0; channel < _layout.channels; channel += _interleaved)
    {
        gather(pixels + channel * _layout.sample_type.bytes, _layout.channels / _interleaved, plane.data(), area,
               pixel_bytes);
        if (const size_t place = _order.plane_at({_next_frame, channel}); place == _next_plane)
        {
            write(plane.data(), area * _interleaved);
            ++_next_plane;
        }
        else
        {
            _early ? void() : void(_early.emplace(paths()[0], uint64_t{_order.count()} * plane.size()));
            _early->write(uint64_t{place} * plane.size(), plane.data(), plane.size());
        }
    }
    const bool is_last = ++_next_frame == _order.count() * _interleaved / _layout.channels;
    for (; is_last && _next_plane < _order.count(); ++_next_plane)
    {
        _early->read(uint64_t{_next_plane} * plane.size(), plane.data(), plane.size());
        write(plane.data(), area * _interleaved);
    }
}
} // namespace clstat::cli
