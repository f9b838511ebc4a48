#include "utils/readers/TiffGeo.h"

#include "utils/GeoTiffTags.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>

namespace clstat::io::tiff
{
namespace
{
/** Empty unless a key gives it: that of a projected system may follow from its EPSG code alone. */
std::string unit_of(const Georeference &geo)
{
    constexpr uint16_t model_type = 1024;
    constexpr uint16_t geographic = 2;
    constexpr uint16_t angular_unit = 2054;
    constexpr uint16_t linear_unit = 3076;
    constexpr uint16_t degree = 9102;
    static const std::map<uint16_t, std::string> units{{9001, "m"}, {9002, "ft"}, {9101, "rad"}, {degree, "deg"}};
    const uint16_t code =
        geo.key(model_type) == geographic ? geo.key(angular_unit).value_or(degree) : geo.key(linear_unit).value_or(0);
    return units.count(code) != 0 ? units.at(code) : "";
}

/** As the tags count pixels. */
void read_placement(const Directory &page, Georeference &geo)
{
    const std::vector<double> matrix = page.numbers(geo_tag::transformation);
    const std::vector<double> scale = page.numbers(geo_tag::pixel_scale);
    const std::vector<double> ties = page.numbers(geo_tag::tie_points);
    if (scale.size() >= 2 && scale[0] != 0 && scale[1] != 0 && ties.size() >= 6)
    {
        // The map's y falls from row to row.
        geo.transform = {{{scale[0], 0, ties[3] - ties[0] * scale[0]}, {0, -scale[1], ties[4] + ties[1] * scale[1]}}};
    }
    else if (matrix.size() == 16)
    {
        geo.transform = {{{matrix[0], matrix[1], matrix[3]}, {matrix[4], matrix[5], matrix[7]}}};
    }
    for (size_t i = 0; i + 6 <= ties.size() && !geo.transform; i += 6)
    {
        std::copy_n(&ties[i], 6, geo.tie_points.emplace_back().begin());
    }
}
} // namespace

void read_georeference(const Directory &page, Description &description)
{
    Georeference geo;
    read_placement(page, geo);
    if (!geo.transform && geo.tie_points.empty())
    {
        return;
    }
    for (const double number : page.numbers(geo_tag::keys))
    {
        geo.keys.push_back(number >= 0 && number <= UINT16_MAX ? static_cast<uint16_t>(number) : 0);
    }
    geo.key_numbers = page.numbers(geo_tag::key_numbers);
    geo.key_text = page.text(geo_tag::key_text);
    geo.resample(Georeference::Columns, geo.first_centre(), 1);
    geo.resample(Georeference::Rows, geo.first_centre(), 1);

    const auto [x, y] = geo.transform.value_or(std::array<std::array<double, 3>, 2>());
    const bool is_upright = x[1] == 0 && y[0] == 0 && std::isnormal(x[0] * y[1]) && std::isfinite(x[2] + y[2]);
    for (ArrayAxis &axis : description.axes)
    {
        if (axis.name == AxisName::Row || axis.name == AxisName::Column)
        {
            const bool is_rows = axis.name == AxisName::Row;
            const AxisScale scale{is_rows ? y[2] : x[2], is_rows ? y[1] : x[0], unit_of(geo)};
            axis.scale = is_upright ? std::optional(scale) : std::nullopt;
        }
    }
    description.geo = geo;
}

std::optional<double> no_data_value(const Directory &page)
{
    return to_number(page.text(geo_tag::no_data));
}

std::vector<double> no_data_values(double value, const SampleType &type)
{
    if (type.is_integer())
    {
        const bool fits = value == std::floor(value) && value >= type.lowest() && value <= type.highest();
        return std::vector<double>(fits ? 1 : 0, value);
    }
    // The end of float32's range is the usual choice, and is often written with too few digits, as -3.40282e+38.
    if (type.bytes == 4 && std::abs(std::abs(value) / FLT_MAX - 1) < 1e-5 && std::abs(value) != FLT_MAX)
    {
        const double end = std::copysign(FLT_MAX, value);
        return std::abs(value) > FLT_MAX ? std::vector{end} : std::vector{end, value};
    }
    return {value};
}
} // namespace clstat::io::tiff
