#include "tools/clstat/input/ArrayAxes.h"

#include "tools/clstat/input/AxisNames.h"
#include "utils/Shape.h"

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>

namespace clstat::cli
{
namespace
{
using io::AxisName;
using Kind = io::AxisChange::Kind;

/** Moves the axes of channels behind the others, as one. */
void interleave(io::ArrayLayout &array, size_t channels)
{
    std::vector<io::ArrayAxis> &axes = array.description.axes;
    axes.erase(std::remove_if(axes.begin(), axes.end(),
                              [](const io::ArrayAxis &axis) { return axis.name == AxisName::Channel; }),
               axes.end());
    axes.push_back({AxisName::Channel, channels});
    array.shape = io::shape_of(axes);
    array.has_channels = true;
}
} // namespace

uint64_t ArrayAxes::Entry::size() const
{
    return change.kind == Kind::Reduced ? 1 : (change.kind == Kind::Tiled ? change.tiles : change.count);
}

ArrayAxes::ArrayAxes(const FrameSequence &sequence, const arm_compute::ImageRegion &region) : _sequence(&sequence)
{
    const std::vector<io::ArrayAxis> &axes = sequence.description().axes;
    for (const io::ArrayAxis &axis : axes)
    {
        const bool is_leading = _entries.size() < leading_axes(axes);
        Entry entry{axis.name,
                    is_leading && axis.name != AxisName::Channel ? Axis::Frame : Axis::Channel,
                    is_leading,
                    {Kind::Kept, 0, axis.size}};
        if (axis.name == AxisName::Row)
        {
            entry = {axis.name, Axis::Y, false, {Kind::Kept, region.y, region.height}};
        }
        else if (axis.name == AxisName::Column)
        {
            entry = {axis.name, Axis::X, false, {Kind::Kept, region.x, region.width}};
        }
        _entries.push_back(entry);
    }
    if (const std::vector<size_t> counting = frame_axes(axes); !counting.empty())
    {
        const FrameRange &selected = sequence.selected();
        _entries[counting[0]].change = {Kind::Kept, selected.first / selected.run, selected.count / selected.run,
                                        selected.step};
    }
    _sources.add_axis(sequence.layout().frames, {1, 0});
}

size_t ArrayAxes::find(const AxisChoice::Entry &wanted) const
{
    std::vector<io::ArrayAxis> axes = _sequence->description().axes;
    for (size_t i = 0; i < axes.size(); ++i)
    {
        axes[i].size = _entries.at(i).size();
    }
    if (const int *const number = std::get_if<int>(&wanted))
    {
        const auto rank = static_cast<int>(axes.size());
        if (*number < -rank || *number >= rank)
        {
            throw std::runtime_error("--axis is " + std::to_string(*number) + " but must be an axis of the shape " +
                                     io::shape_text(io::shape_of(axes)) + "; those are " + std::to_string(-rank) +
                                     " to " + std::to_string(rank - 1));
        }
        return static_cast<size_t>(*number < 0 ? *number + rank : *number);
    }
    const auto places_of = [&axes](AxisName name, bool is_own)
    {
        std::vector<size_t> places;
        for (size_t i = 0; i < axes.size(); ++i)
        {
            places.insert(places.end(), (is_own ? axes[i].own_name() : axes[i].name) == name ? 1 : 0, i);
        }
        return places;
    };
    const AxisName name = std::get<AxisName>(wanted);
    std::vector<size_t> places = places_of(name, true);
    places = places.empty() ? places_of(name, false) : places;
    // A lone axis of frames that the file does not name may be either.
    const std::vector<size_t> counting = frame_axes(_sequence->description().axes);
    if (places.empty() && (name == AxisName::Time || name == AxisName::Depth) && counting.size() == 1 &&
        axes[counting[0]].own_name() == AxisName::None)
    {
        places = counting;
    }
    if (places.size() != 1)
    {
        throw std::runtime_error(std::string("--axis is ") + letter_of(name) + " but " + _sequence->name() + " has " +
                                 (places.empty() ? "no axis" : "several axes") + " of that name; its axes are " +
                                 axes_text(axes) + ", numbered from 0");
    }
    return places[0];
}

Reduction ArrayAxes::arrange_for(const AxisChoice &choice)
{
    // So far the frames and the channels are numbered as the sequence numbers them.
    const std::vector<size_t> source_steps = steps();
    for (Entry &entry : _entries)
    {
        entry.is_in_line = choice.is_all() && entry.axis != Axis::Channel;
    }
    for (const AxisChoice::Entry &wanted : choice.axes)
    {
        const size_t index = find(wanted);
        if (std::exchange(_entries[index].is_in_line, true))
        {
            throw std::runtime_error("--axis names axis " + std::to_string(index) + " twice");
        }
    }

    const size_t interleaved = _sequence->layout().channels / _sequence->planes();
    _has_planes_as_frames =
        std::any_of(_entries.begin(), _entries.end(),
                    [](const Entry &entry) { return entry.axis == Axis::Channel && entry.is_in_line; });
    _sources = {};
    Reduction reduced{choice.is_all() ? std::set{Axis::X, Axis::Y, Axis::Frame} : std::set<Axis>(), 1};
    for (const bool is_in_line : {false, true})
    {
        for (size_t i = 0; i < _entries.size(); ++i)
        {
            Entry &entry = _entries[i];
            if (entry.is_in_line != is_in_line)
            {
                continue;
            }
            if (entry.is_leading && (entry.axis == Axis::Frame || _has_planes_as_frames))
            {
                _sources.add_axis(entry.size(), entry.axis == Axis::Frame
                                                    ? PlaneOrder::Place{source_steps[i], 0}
                                                    : PlaneOrder::Place{0, source_steps[i] / interleaved});
                entry.axis = Axis::Frame;
                reduced.line_frames *= is_in_line ? static_cast<size_t>(entry.size()) : 1;
            }
            if (is_in_line)
            {
                reduced.axes.insert(entry.axis);
            }
        }
    }
    return reduced;
}

FrameRows ArrayAxes::source_of(size_t frame, io::Span rows) const
{
    const PlaneOrder::Place place = _sources.place_of(frame);
    return {place.frame, rows, _has_planes_as_frames ? std::optional(place.channel) : std::nullopt};
}

bool ArrayAxes::is_in_order() const
{
    std::vector<bool> are_in_line;
    for (const Entry &entry : _entries)
    {
        are_in_line.insert(are_in_line.end(), entry.axis == Axis::Frame && entry.size() > 1 ? 1 : 0, entry.is_in_line);
    }
    return std::is_sorted(are_in_line.begin(), are_in_line.end());
}

std::vector<size_t> ArrayAxes::steps() const
{
    std::vector<size_t> steps(_entries.size());
    Box counted;
    for (const bool is_in_line : {true, false})
    {
        for (size_t i = steps.size(); i-- > 0;)
        {
            if (const Entry &entry = _entries[i]; entry.is_in_line == is_in_line)
            {
                steps[i] = counted[entry.axis].count;
                counted[entry.axis].count *= static_cast<size_t>(entry.size());
            }
        }
    }
    return steps;
}

Box ArrayAxes::extent() const
{
    Box box;
    for (const Entry &entry : _entries)
    {
        const bool is_repetition = entry.change.kind == Kind::Added && entry.axis == Axis::Frame;
        box[entry.axis].count *= is_repetition ? 1 : static_cast<size_t>(entry.size());
    }
    return box;
}

uint64_t ArrayAxes::length(const Reduction &reduced) const
{
    return extent().values() / without(reduced).extent().values();
}

ArrayAxes ArrayAxes::without(const Reduction &reduced) const
{
    ArrayAxes rest = *this;
    for (Entry &entry : rest._entries)
    {
        if (reduced.includes(entry.axis) && (entry.axis != Axis::Frame || entry.is_in_line))
        {
            entry.change.kind = Kind::Reduced;
        }
    }
    return rest;
}

ArrayAxes ArrayAxes::picking(size_t frame) const
{
    ArrayAxes one = *this;
    const std::vector<size_t> step = steps();
    for (size_t i = 0; i < _entries.size(); ++i)
    {
        if (io::AxisChange &change = one._entries[i].change; _entries[i].axis == Axis::Frame)
        {
            change = {Kind::Reduced, change.first + frame / step[i] % change.count * change.step};
        }
    }
    return one;
}

ArrayAxes ArrayAxes::repeated(uint64_t times) const
{
    ArrayAxes more = *this;
    more._entries.insert(more._entries.begin(), {AxisName::None, Axis::Frame, true, {Kind::Added, 0, times}});
    return more;
}

ArrayAxes ArrayAxes::of_regions(size_t count, const std::optional<arm_compute::TileGrid> &grid) const
{
    ArrayAxes result = without({{Axis::X, Axis::Y}});
    std::vector<Entry> &entries = result._entries;
    auto place = std::find_if(entries.begin(), entries.end(), [](const Entry &entry) { return !entry.is_leading; });
    if (!grid || place->name != AxisName::Row)
    {
        // A grid on an array without rows has one row of tiles.
        place = entries.insert(place, {AxisName::None, Axis::X, false, {Kind::Added, 0, grid ? 1 : count}});
    }
    for (; grid && place != entries.end() && place->axis != Axis::Channel; ++place)
    {
        if (place->change.kind == Kind::Reduced)
        {
            place->change.kind = Kind::Tiled;
            place->change.tiles = place->axis == Axis::Y ? grid->rows : grid->columns;
            place->axis = Axis::X;
        }
    }
    return result;
}

ArrayAxes::Stored ArrayAxes::stored(io::Operation operation, bool is_picture) const
{
    const size_t channels = extent().channels.count;
    const bool has_alpha = _sequence->layout().has_alpha && channels == _sequence->layout().channels;
    // Two or four planes without opacity would be shown with one of them as that.
    const bool interleaves = is_picture && (channels == 3 || has_alpha);
    Stored stored{{}, {}, 1, {}};
    const std::vector<size_t> step = steps();
    std::vector<FrameRange> ranges;
    for (size_t i = 0; i < _entries.size(); ++i)
    {
        const Entry &entry = _entries[i];
        const auto size = static_cast<size_t>(entry.size());
        operation.axes.push_back(entry.change);
        if (entry.axis == Axis::Frame)
        {
            stored.order.add_axis(size, {step[i], 0});
            ranges.insert(ranges.end(), size > 1 ? 1 : 0,
                          {static_cast<size_t>(entry.change.first), size, static_cast<size_t>(entry.change.step)});
        }
        else if (entry.axis == Axis::Channel && entry.is_leading && !interleaves)
        {
            stored.order.add_axis(size, {0, step[i]});
        }
        else if (entry.axis == Axis::Channel)
        {
            stored.interleaved *= size;
        }
    }
    const bool has_the_frames =
        std::none_of(_entries.begin(), _entries.end(),
                     [](const Entry &entry) { return entry.axis == Axis::Frame && entry.change.kind != Kind::Kept; });
    stored.numbers = has_the_frames ? _sequence->selected() : (ranges.size() == 1 ? ranges[0] : FrameRange());
    stored.array = io::array_of(io::derive(_sequence->description(), operation));
    if (interleaves)
    {
        interleave(stored.array, channels);
    }
    stored.array.has_alpha = has_alpha && stored.array.has_channels;
    return stored;
}
} // namespace clstat::cli
