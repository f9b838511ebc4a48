#include "utils/Georeference.h"

#include <tuple>
#include <utility>

namespace clstat::io
{
std::optional<uint16_t> Georeference::key(uint16_t name) const
{
    // After a header of four numbers, each key is {name, the tag with its values or 0, count, value}.
    for (size_t i = 4; i + 4 <= keys.size(); i += 4)
    {
        if (keys[i] == name && keys[i + 1] == 0)
        {
            return keys[i + 3];
        }
    }
    return std::nullopt;
}

double Georeference::first_centre() const
{
    constexpr uint16_t raster_type = 1025;
    constexpr uint16_t pixel_is_point = 2;
    return key(raster_type) == pixel_is_point ? 0 : 0.5;
}

void Georeference::resample(Direction direction, double start, double spacing)
{
    if (transform)
    {
        for (std::array<double, 3> &coordinate : *transform)
        {
            coordinate[2] += start * coordinate[direction];
            coordinate[direction] *= spacing;
        }
    }
    for (std::array<double, 6> &point : tie_points)
    {
        point[direction] = (point[direction] - start) / spacing;
    }
}

void Georeference::transpose()
{
    if (transform)
    {
        for (std::array<double, 3> &coordinate : *transform)
        {
            std::swap(coordinate[Columns], coordinate[Rows]);
        }
    }
    for (std::array<double, 6> &point : tie_points)
    {
        std::swap(point[Columns], point[Rows]);
    }
}

bool Georeference::operator==(const Georeference &other) const
{
    return std::tie(transform, tie_points, keys, key_numbers, key_text) ==
           std::tie(other.transform, other.tie_points, other.keys, other.key_numbers, other.key_text);
}
} // namespace clstat::io
