#pragma once

#include "tools/clstat/input/AxisNames.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clstat::cli
{
/** Which frame and which channel each plane of an array belongs to. The axes before the rows count the planes. */
class PlaneOrder
{
public:
    struct Place
    {
        size_t frame{0};
        size_t channel{0};
    };

    PlaneOrder() = default;

    /** The frames are counted in C order, and so are the planes of channels. */
    explicit PlaneOrder(const std::vector<io::ArrayAxis> &axes) : _axes(leading_axes(axes))
    {
        Place counted{1, 1};
        for (size_t i = _axes.size(); i-- > 0;)
        {
            size_t Place::*const kind = axes[i].name == io::AxisName::Channel ? &Place::channel : &Place::frame;
            _axes[i].size = static_cast<size_t>(axes[i].size);
            _axes[i].step.*kind = counted.*kind;
            counted.*kind *= _axes[i].size;
        }
    }

    /** Appends an axis, along which the place moves by @p step from one element to the next. */
    void add_axis(uint64_t size, Place step)
    {
        _axes.push_back({static_cast<size_t>(size), step});
    }

    Place step_of(size_t axis) const
    {
        return _axes.at(axis).step;
    }

    size_t count() const
    {
        size_t planes = 1;
        for (const Entry &axis : _axes)
        {
            planes *= axis.size;
        }
        return planes;
    }

    /** Of the plane with this number in C order. */
    Place place_of(size_t plane) const
    {
        Place place;
        for (auto axis = _axes.rbegin(); axis != _axes.rend(); plane /= axis++->size)
        {
            place.frame += plane % axis->size * axis->step.frame;
            place.channel += plane % axis->size * axis->step.channel;
        }
        return place;
    }

    /** The reverse, for an order in which no two planes have the same place. */
    size_t plane_at(Place place) const
    {
        size_t plane = 0;
        for (const Entry &axis : _axes)
        {
            const size_t steps =
                axis.step.frame > 0 ? place.frame / axis.step.frame : place.channel / axis.step.channel;
            plane = plane * axis.size + steps % axis.size;
        }
        return plane;
    }

private:
    struct Entry
    {
        size_t size{1};
        Place step{};
    };

    std::vector<Entry> _axes;
};
} // namespace clstat::cli
