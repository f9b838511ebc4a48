#include "tools/clstat/input/Stack.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/input/BadValueRule.h"
#include "tools/clstat/input/Scope.h"
#include "tools/clstat/output/Progress.h"
#include "utils/Bytes.h"

#include <algorithm>
#include <cstring>
#include <functional>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
io::ImageLayout cut_to(const ImageRegion &region, io::ImageLayout layout)
{
    layout.width = region.width;
    layout.height = region.height;
    return layout;
}
} // namespace

Stack::Stack(const std::vector<std::string> &names, const InputOptions &options, Mask &mask,
             std::optional<SequencePlace> place)
    : _sequence(names, options), _mask(mask),
      _region(options.region.value_or(ImageRegion{0, 0, _sequence.layout().width, _sequence.layout().height})),
      _layout(cut_to(_region, _sequence.layout())), _axes(_sequence, _region), _frames(_sequence.selected()),
      _first_frame(place ? place->first_frame : 0)
{
    const std::optional<Selection> all =
        options.shares_selection ? std::nullopt : _sequence.without_bad_values(options.selection);
    _flags_bad_values = !all && _sequence.has_bad_values();
    _selection = _sequence.select(all.value_or(options.selection));
    _selects_quads =
        options.read.raw && options.read.raw->bayer && (_selection.valid_range || _selection.ignored_value);
    _flags_bad_values = _flags_bad_values || _selects_quads;
    check_scope(_sequence.name(), _sequence.first_file(), options);
    _fits = _mask.fit(_sequence, place);
    _sequence.report_bad_values("leaving out", "; --keep-bad takes them");
}

const io::ImageLayout &Stack::layout() const
{
    return _layout;
}

const io::ImageLayout &Stack::whole_layout() const
{
    return _sequence.layout();
}

const ImageRegion &Stack::region() const
{
    return _region;
}

Box Stack::box() const
{
    return Box::of(_layout);
}

const ArrayAxes &Stack::axes() const
{
    return _axes;
}

const std::string &Stack::name() const
{
    return _sequence.name();
}

size_t Stack::frame_number(size_t frame) const
{
    return _first_frame + _frames[_axes.source_of(frame, {}).frame];
}

std::vector<std::string> Stack::files() const
{
    std::vector<std::string> files = _sequence.files();
    const std::vector<std::string> masks = _mask.files();
    files.insert(files.end(), masks.begin(), masks.end());
    return files;
}

FrameSequence &Stack::sequence()
{
    return _sequence;
}

bool Stack::has_mask() const
{
    return _mask.is_given();
}

bool Stack::is_masked_per_frame() const
{
    const bool has_planes_as_frames = _layout.frames > _frames.count;
    return std::any_of(_fits.begin(), _fits.end(),
                       [&](const MaskFit &fit)
                       { return fit.is_per_frame() || (has_planes_as_frames && fit.is_per_channel()); });
}

bool Stack::is_masked_per_channel() const
{
    return _layout.frames == _frames.count &&
           std::any_of(_fits.begin(), _fits.end(), std::mem_fn(&MaskFit::is_per_channel));
}

const Selection &Stack::selection() const
{
    return _selection;
}

bool Stack::flags_bad_values() const
{
    return _flags_bad_values;
}

Reduction Stack::arrange_for(const AxisChoice &choice)
{
    _sequence.report_axes();
    Reduction reduced = _axes.arrange_for(choice);
    _layout.frames = _axes.extent().frames.count;
    _layout.channels = _axes.extent().channels.count;
    return reduced;
}

size_t Stack::row_values() const
{
    return whole_layout().width * _layout.channels;
}

size_t Stack::decoded_planes() const
{
    return _layout.is_seekable || _copy || _layout.frames > _frames.count ? 1 : _sequence.planes();
}

std::vector<io::Span> Stack::blocks_of(io::Span rows) const
{
    constexpr size_t most_blocks = 8;
    return io::blocks_of(rows, row_values() * data_size_from_type(_layout.data_type) /
                                   std::min(decoded_planes(), most_blocks));
}

uint64_t Stack::place_in_copy(const FrameRows &part) const
{
    const uint64_t image = uint64_t{part.frame} * (_layout.frames / _frames.count) + part.plane.value_or(0);
    return (image * _layout.height + part.rows.first) * row_values();
}

void Stack::expect_scattered_reads()
{
    const size_t size = data_size_from_type(_layout.data_type);
    const uint64_t count = io::saturating_product({row_values(), _layout.height, _layout.frames});
    if (_copy || _layout.is_seekable ||
        !io::ScratchFile::has_room_for(io::saturating_product({count, size + (_flags_bad_values ? 1 : 0)})))
    {
        return;
    }
    io::ScratchFile copy(name());
    io::ScratchFile flags(name());
    Progress progress("decoding", count);
    std::vector<uint8_t> block;
    std::vector<uint8_t> good;
    const size_t planes = _layout.frames / _frames.count;
    for (size_t image = 0; image < _layout.frames; ++image)
    {
        for (const io::Span &rows : blocks_of({0, _layout.height}))
        {
            block.resize(rows.count * row_values() * size);
            good.resize(_flags_bad_values ? rows.count * row_values() : 0);
            read_rows({image / planes, rows, planes > 1 ? std::optional(image % planes) : std::nullopt}, block.data(),
                      good.data());
            copy.write(copy.size(), block.data(), block.size());
            flags.write(flags.size(), good.data(), good.size());
            progress.advance(rows.count * row_values());
        }
    }
    _copy = std::move(copy);
    _copy_of_flags = std::move(flags);
    _sequence.close();
}

void Stack::read_rows(const FrameRows &part, uint8_t *destination, uint8_t *good)
{
    if (_copy)
    {
        const size_t size = data_size_from_type(_layout.data_type);
        const size_t count = part.rows.count * row_values();
        _copy->read(place_in_copy(part) * size, destination, count * size);
        _flags_bad_values ? _copy_of_flags->read(place_in_copy(part), good, count) : void();
        return;
    }
    std::vector<uint8_t> flags;
    const auto is_left_out = [&](size_t index, double value)
    {
        const size_t pixel = index / _layout.channels;
        const size_t x = pixel % whole_layout().width - _region.x;
        if (x >= _region.width || !is_selected(value, DataType::F64, _selection))
        {
            return true;
        }
        if (flags.empty())
        {
            flags.resize(_region.width * part.rows.count * _layout.channels);
            read_mask_rows(part, {0, _region.width}, _layout.channels, flags.data());
        }
        return flags[(pixel / whole_layout().width * _region.width + x) * _layout.channels +
                     index % _layout.channels] == 0;
    };
    _sequence.read({part.frame, {_region.y + part.rows.first, part.rows.count}, part.plane}, destination,
                   _flags_bad_values && !_selects_quads ? good : nullptr, is_left_out);
    if (_selects_quads)
    {
        std::fill_n(good, part.rows.count * row_values(), 1);
        select_whole_pixels(destination, good, part.rows.count * row_values(), _layout, _selection);
    }
}

void Stack::read(const Box &box, uint8_t *destination, uint8_t *flags, Progress *progress)
{
    const size_t size = data_size_from_type(_layout.data_type);
    const size_t run = box.x.count * _layout.channels;
    const bool is_direct = run == row_values();
    // A video's frame decodes fastest whole, as do planes. Readers need no room of their own for bytes.
    const bool goes_whole = is_direct && ((size == 1 && box.y.count * run <= size_t{32} << 20U) ||
                                          (decoded_planes() > 1 && !_flags_bad_values));
    const std::vector<io::Span> blocks = goes_whole ? std::vector{box.y} : blocks_of(box.y);
    std::vector<uint8_t> block;
    std::vector<uint8_t> good;
    for (size_t frame = box.frames.first; frame < box.frames.end(); ++frame)
    {
        for (const io::Span &rows : blocks)
        {
            block.resize(is_direct ? 0 : rows.count * row_values() * size);
            good.resize(_flags_bad_values ? rows.count * row_values() : 0);
            read_rows(_axes.source_of(frame, rows), is_direct ? destination : block.data(), good.data());
            for (size_t y = 0; y < rows.count; ++y, destination += run * size)
            {
                const size_t start = y * row_values() + (_region.x + box.x.first) * _layout.channels;
                if (!is_direct)
                {
                    std::memcpy(destination, &block[start * size], run * size);
                }
                if (_flags_bad_values && flags != nullptr)
                {
                    flags = std::transform(flags, flags + run, &good[start], flags, std::bit_and<uint8_t>());
                }
            }
            if (progress != nullptr)
            {
                progress->advance(rows.count * run);
            }
        }
    }
}

void Stack::read_mask_rows(const FrameRows &part, io::Span columns, size_t channels, uint8_t *destination)
{
    const size_t area = columns.count * part.rows.count;
    const size_t planes = is_masked_per_channel() ? _sequence.planes() : 1;
    const size_t copies = channels / planes;
    std::vector<uint8_t> flags(channels > 1 ? area : 0);
    for (size_t plane = 0; plane < planes; ++plane)
    {
        _mask.read(_fits, {_frames[part.frame], part.plane.value_or(plane)}, {_region.x + columns.first, columns.count},
                   {_region.y + part.rows.first, part.rows.count}, channels > 1 ? flags.data() : destination);
        for (size_t i = 0; i < flags.size(); ++i)
        {
            std::fill_n(destination + i * channels + plane * copies, copies, flags[i]);
        }
    }
}

void Stack::read_mask(const Box &box, uint8_t *destination)
{
    for (size_t frame = box.frames.first; frame < box.frames.end(); ++frame)
    {
        read_mask_rows(_axes.source_of(frame, box.y), box.x, box.channels.count, destination);
        destination += box.area() * box.channels.count;
    }
}
} // namespace clstat::cli
