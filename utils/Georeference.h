#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
/** Where a GeoTIFF's pixels lie on a map. Columns and rows count pixels' centres from 0, whatever the file counts. */
struct Georeference
{
    enum Direction : size_t
    {
        Columns,
        Rows
    };

    /** The map's x and then its y, each as {per column, per row, at the first pixel}. */
    std::optional<std::array<std::array<double, 3>, 2>> transform{};
    /** Without a transform, control points as {column, row, level, x, y, z}. */
    std::vector<std::array<double, 6>> tie_points{};

    /** The GeoKeys, which name the coordinate system, as the file's three tags hold them. */
    std::vector<uint16_t> keys{};
    std::vector<double> key_numbers{};
    std::string key_text{};

    /** The value of a key that is one small number. */
    std::optional<uint16_t> key(uint16_t name) const;

    /** What the file's tags call the centre of the first pixel, in both directions: 0 or 0.5. */
    double first_centre() const;

    /** Pixel i is now centred where start + i * spacing was. */
    void resample(Direction direction, double start, double spacing);
    void transpose();

    bool operator==(const Georeference &other) const;
};
} // namespace clstat::io
