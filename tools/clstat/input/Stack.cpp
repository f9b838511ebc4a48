#include "tools/clstat/input/Stack.h"

#include "arm_compute/core/Utils.h"
#include "tools/clstat/input/Scope.h"
#include "tools/clstat/output/Progress.h"
#include "tools/clstat/output/Value.h"
#include "utils/Bytes.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
io::ImageLayout cut_to(const ImageRegion &region, io::ImageLayout layout)
{
    layout.width = region.width;
    layout.height = region.height;
    layout.axes.clear();
    return layout;
}

/** FITS ties the sky to a reference pixel, whose place depends on where the image starts. */
void move_reference_pixel(std::vector<std::string> &cards, const ImageRegion &region)
{
    constexpr size_t value_at = 10;
    for (std::string &card : cards)
    {
        const size_t shift = card.rfind("CRPIX1", 0) == 0 ? region.x : (card.rfind("CRPIX2", 0) == 0 ? region.y : 0);
        if (shift > 0 && card.size() > value_at && card[value_at - 2] == '=')
        {
            std::string old = card.substr(value_at);
            std::replace(old.begin(), old.end(), 'D', 'E');
            std::string value = Value::real(std::strtod(old.c_str(), nullptr) - static_cast<double>(shift)).text();
            std::replace(value.begin(), value.end(), 'e', 'E');
            card = card.substr(0, value_at) + value + " / moved for the region of interest";
        }
    }
}
} // namespace

Stack::Stack(const std::vector<std::string> &names, const InputOptions &options, Mask &mask, std::optional<Place> place)
    : _sequence(names, options), _mask(mask),
      _region(options.region.value_or(ImageRegion{0, 0, _sequence.layout().width, _sequence.layout().height})),
      _layout(cut_to(_region, _sequence.layout())), _axes(_sequence.first_file(), _sequence.files().size(), _layout),
      _frames(_sequence.selected()), _selection(_sequence.select(options.selection))
{
    io::ImageLayout whole = _sequence.first_file();
    whole.frames = place ? place->total_frames : _sequence.total_frames();
    _frames.first += place ? place->first_frame : 0;
    check_scope(_sequence.name(), whole, options);
    _mask.check_against(_sequence.name(), whole);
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

const FrameRange &Stack::frames() const
{
    return _frames;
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

const Mask &Stack::mask() const
{
    return _mask;
}

const Selection &Stack::selection() const
{
    return _selection;
}

io::ArrayLayout Stack::result_array(const Reduction &reduced, const CommonOptions &options) const
{
    io::ArrayLayout array = _axes.without(reduced);
    array.description = _sequence.description();
    move_reference_pixel(array.description.cards, _region);
    array.history = {options.settings};
    return array;
}

void Stack::expect_scattered_reads()
{
    const size_t row_bytes = whole_layout().row_bytes();
    const uint64_t size = io::saturating_product({row_bytes, _layout.height, _layout.frames});
    if (_copy || _layout.is_seekable || !io::ScratchFile::has_room_for(size))
    {
        return;
    }
    io::ScratchFile copy(name());
    Progress progress("decoding", size);
    std::vector<uint8_t> block;
    for (size_t frame = 0; frame < _layout.frames; ++frame)
    {
        for (const io::Span &rows : io::blocks_of({0, _layout.height}, row_bytes))
        {
            block.resize(rows.count * row_bytes);
            read_rows(frame, rows, block.data());
            copy.write(copy.size(), block.data(), block.size());
            progress.advance(block.size());
        }
    }
    _copy = std::move(copy);
    _sequence.close();
}

void Stack::read_rows(size_t frame, io::Span rows, uint8_t *destination)
{
    const size_t row_bytes = whole_layout().row_bytes();
    if (_copy)
    {
        _copy->read((uint64_t{frame} * _layout.height + rows.first) * row_bytes, destination, rows.count * row_bytes);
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
            flags.resize(_region.width * rows.count);
            read_mask(box().with(Axis::Y, rows).with(Axis::Frame, {frame, 1}), 1, flags.data());
        }
        return flags[pixel / whole_layout().width * _region.width + x] == 0;
    };
    _sequence.read_rows(frame, {_region.y + rows.first, rows.count}, destination, is_left_out);
}

void Stack::read(const Box &box, uint8_t *destination, Progress *progress)
{
    const size_t size = data_size_from_type(_layout.data_type);
    const size_t pixel = _layout.channels * size;
    const size_t row_bytes = whole_layout().row_bytes();
    // A run is a row's part in the box, or if that has only some channels, a pixel's.
    const size_t runs = box.channels.count == _layout.channels ? 1 : box.x.count;
    const size_t run_bytes = box.x.count / runs * box.channels.count * size;
    const bool is_direct = run_bytes == row_bytes;
    // A video's frame decodes fastest whole. Readers need no room of their own for bytes.
    const bool goes_whole = is_direct && size == 1 && box.y.count * row_bytes <= size_t{32} << 20U;
    const std::vector<io::Span> blocks = goes_whole ? std::vector{box.y} : io::blocks_of(box.y, row_bytes);
    std::vector<uint8_t> block;
    for (size_t frame = box.frames.first; frame < box.frames.end(); ++frame)
    {
        for (const io::Span &rows : blocks)
        {
            block.resize(is_direct ? 0 : rows.count * row_bytes);
            read_rows(frame, rows, is_direct ? destination : block.data());
            for (size_t y = 0; !is_direct && y < rows.count; ++y)
            {
                const uint8_t *const row =
                    &block[y * row_bytes + (_region.x + box.x.first) * pixel + box.channels.first * size];
                for (size_t run = 0; run < runs; ++run)
                {
                    std::memcpy(destination + (y * runs + run) * run_bytes, row + run * pixel, run_bytes);
                }
            }
            destination += rows.count * runs * run_bytes;
            if (progress != nullptr)
            {
                progress->advance(rows.count * box.x.count * box.channels.count);
            }
        }
    }
}

void Stack::read_mask(const Box &box, size_t copies, uint8_t *destination)
{
    const auto area = static_cast<size_t>(box.area());
    for (size_t frame = box.frames.first; frame < box.frames.end(); ++frame, destination += area * copies)
    {
        _mask.read(_frames[frame], {_region.x + box.x.first, box.x.count}, {_region.y + box.y.first, box.y.count},
                   destination);
        for (size_t i = area; copies > 1 && i-- > 0;)
        {
            std::fill_n(destination + i * copies, copies, uint8_t{destination[i]});
        }
    }
}
} // namespace clstat::cli
