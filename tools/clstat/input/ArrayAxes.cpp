#include "tools/clstat/input/ArrayAxes.h"

#include "utils/Shape.h"

#include <stdexcept>
#include <string>

namespace clstat::cli
{
ArrayAxes::ArrayAxes(const io::ImageLayout &first, size_t files, const io::ImageLayout &selected)
    : _has_alpha(first.has_alpha)
{
    size_t image_rank = 2;
    bool has_frames = first.frames > 1;
    bool has_channels = first.channels > 1;
    if (!first.axes.empty())
    {
        // An array may have either axis with a length of 1.
        image_rank = std::min<size_t>(first.axes.size(), 2);
        has_channels = first.axes.back().name == io::AxisName::Channel;
        has_frames = first.axes.size() > image_rank + (has_channels ? 1 : 0);
    }
    const auto add = [this](bool exists, Axis axis, uint64_t size)
    {
        _entries.insert(_entries.end(), exists ? 1 : 0, {axis, size});
    };
    add(has_frames || files > 1, Axis::Frame, selected.frames);
    add(image_rank > 1, Axis::Y, selected.height);
    add(image_rank > 0, Axis::X, selected.width);
    add(has_channels, Axis::Channel, selected.channels);
}

Reduction ArrayAxes::find(const AxisChoice &choice) const
{
    if (choice.is_all())
    {
        return {{Axis::X, Axis::Y, Axis::Frame}};
    }
    Reduction reduced;
    const auto rank = static_cast<int>(_entries.size());
    for (const int number : choice.numbers)
    {
        if (number < -rank || number >= rank)
        {
            const std::string range = "those are " + std::to_string(-rank) + " to " + std::to_string(rank - 1);
            throw std::runtime_error("--axis is " + std::to_string(number) + " but must be an axis of the shape " +
                                     io::shape_text(without({}).shape) + "; " + (rank == 0 ? "it has none" : range));
        }
        const int index = number < 0 ? number + rank : number;
        if (!reduced.axes.insert(_entries[index].axis).second)
        {
            throw std::runtime_error("--axis names axis " + std::to_string(index) + " twice");
        }
    }
    return reduced;
}

io::ArrayLayout ArrayAxes::without(const Reduction &reduced) const
{
    io::ArrayLayout array;
    for (const Entry &entry : _entries)
    {
        if (!reduced.includes(entry.axis))
        {
            array.shape.push_back(entry.size);
            array.has_channels = entry.axis == Axis::Channel;
            array.has_alpha = array.has_channels && _has_alpha;
        }
    }
    return array;
}

uint64_t ArrayAxes::length(const Reduction &reduced) const
{
    return without({}).values() / without(reduced).values();
}
} // namespace clstat::cli
