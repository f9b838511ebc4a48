#pragma once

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

    /** Appends an axis, along which the place moves by @p step from one element to the next. */
    void add_axis(uint64_t size, Place step)
    {
        _axes.push_back({static_cast<size_t>(size), step});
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
        size_t size;
        Place step;
    };

    std::vector<Entry> _axes;
};
} // namespace clstat::cli
