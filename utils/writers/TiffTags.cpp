#include "utils/writers/TiffTags.h"

#include "utils/FileNames.h"
#include "utils/GeoTiffTags.h"
#include "utils/Shape.h"
#include "utils/Words.h"
#include "utils/writers/TiffDescriptions.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace clstat::io::tiff
{
namespace
{
/** The nearest fraction of two 32-bit numbers, from the continued fraction. Nothing if there is none near. */
std::optional<TagValues> fraction_of(double value)
{
    std::array<double, 2> earlier{0, 1};
    std::array<double, 2> best{1, 0};
    for (double rest = value; best[1] == 0 || std::abs(best[0] / best[1] - value) > 1e-15 * value;)
    {
        const double whole = std::floor(rest);
        const std::array next{whole * best[0] + earlier[0], whole * best[1] + earlier[1]};
        if (!(next[0] <= UINT32_MAX && next[1] <= UINT32_MAX))
        {
            break;
        }
        earlier = std::exchange(best, next);
        rest = 1 / (rest - whole);
    }
    TagValues fraction =
        TagValues::of(TIFF_RATIONAL, std::vector{static_cast<uint32_t>(best[0]), static_cast<uint32_t>(best[1])});
    fraction.count = 1;
    return best[0] != 0 && best[1] != 0 ? std::optional(fraction) : std::nullopt;
}

/** ImageJ wants the pixels in each of its description's units. Other programs know only inches and centimetres. */
void add_resolution(const Hyperstack &stack, bool is_for_imagej, Tags &tags)
{
    static const std::map<std::string, double> in_a_centimetre{{"m", 0.01}, {"cm", 1},   {"mm", 10},
                                                               {"um", 1e4}, {"nm", 1e7}, {"inch", 1 / 2.54}};
    const std::optional<AxisScale> x = stack.scale(AxisName::Column);
    const std::optional<AxisScale> y = stack.scale(AxisName::Row);
    if (!x || !y || (!is_for_imagej && (in_a_centimetre.count(x->unit) == 0 || in_a_centimetre.count(y->unit) == 0)))
    {
        return;
    }
    const bool is_inches = x->unit == "inch" && y->unit == "inch";
    const auto resolution = [&](const AxisScale &scale)
    {
        return fraction_of((is_for_imagej || is_inches ? 1 : in_a_centimetre.at(scale.unit)) / std::abs(scale.step));
    };
    if (const auto across = resolution(*x), down = resolution(*y); across && down)
    {
        const uint16_t unit = is_for_imagej ? RESUNIT_NONE : (is_inches ? RESUNIT_INCH : RESUNIT_CENTIMETER);
        tags[TIFFTAG_XRESOLUTION] = *across;
        tags[TIFFTAG_YRESOLUTION] = *down;
        tags[TIFFTAG_RESOLUTIONUNIT] = TagValues::of(TIFF_SHORT, std::vector{unit});
    }
}

void add_georeference(Georeference geo, Tags &tags)
{
    geo.resample(Georeference::Columns, -geo.first_centre(), 1);
    geo.resample(Georeference::Rows, -geo.first_centre(), 1);
    const auto add = [&tags](uint16_t tag, const std::vector<double> &numbers)
    {
        tags[tag] = TagValues::of(TIFF_DOUBLE, numbers);
    };
    std::vector<double> ties;
    for (const std::array<double, 6> &point : geo.tie_points)
    {
        ties.insert(ties.end(), point.begin(), point.end());
    }
    add(geo_tag::tie_points, ties);
    if (geo.transform)
    {
        const auto [x, y] = *geo.transform;
        if (x[1] == 0 && y[0] == 0 && x[0] > 0 && y[1] < 0)
        {
            add(geo_tag::pixel_scale, {x[0], -y[1], 0});
            add(geo_tag::tie_points, {0, 0, 0, x[2], y[2], 0});
        }
        else
        {
            add(geo_tag::transformation, {x[0], x[1], 0, x[2], y[0], y[1], 0, y[2], 0, 0, 0, 0, 0, 0, 0, 1});
        }
    }
    tags[geo_tag::keys] = TagValues::of(TIFF_SHORT, geo.keys);
    add(geo_tag::key_numbers, geo.key_numbers);
    tags[geo_tag::key_text] = TagValues::of_text(geo.key_text);
}
} // namespace

TagValues TagValues::of_text(const std::string &text)
{
    return {TIFF_ASCII, text.empty() ? 0 : text.size() + 1, text + '\0'};
}

PagePlan plan_pages(const std::string &path, const ArrayLayout &array)
{
    const Hyperstack stack(array);
    const Description &description = array.description;
    PagePlan plan;
    plan.planes = stack.bands;

    const std::string stem = path.substr(0, path.size() - extension_of(path).size());
    const bool is_ome_asked = extension_of(stem) == ".ome";
    const bool needs_more = !description.geo && stack.is_more_than_pages();
    std::optional<std::string> text = needs_more && !is_ome_asked ? imagej_description(stack) : std::nullopt;
    const bool is_for_imagej = text.has_value();
    text = !text && (needs_more || is_ome_asked) ? ome_description(stack) : text;
    if (!text && is_ome_asked)
    {
        throw FileError(path, "OME-TIFF cannot hold an array of " + array.sample_type.name() + " with the axes " +
                                  stack.letters() + "; leave .ome out of the name");
    }
    plan.of_first[TIFFTAG_IMAGEDESCRIPTION] = TagValues::of_text(text ? *text : shaped_description(stack));
    plan.of_first[TIFFTAG_SOFTWARE] = TagValues::of_text(array.history.empty() ? "clstat" : array.history[0]);

    if (stack.is_picture && description.geo)
    {
        add_georeference(*description.geo, plan.of_all);
        // A result is NaN where there were no data to make it from.
        plan.of_all[geo_tag::no_data] = TagValues::of_text(array.sample_type.is_integer() ? "" : "nan");
    }
    else if (stack.is_picture)
    {
        add_resolution(stack, is_for_imagej, plan.of_all);
    }
    for (const double value : description.bad.values)
    {
        plan.of_all[geo_tag::no_data] = TagValues::of_text(std::to_string(std::llround(value)));
    }
    if (description.orientation != Orientation::TopLeft)
    {
        plan.of_all[TIFFTAG_ORIENTATION] =
            TagValues::of(TIFF_SHORT, std::vector{static_cast<uint16_t>(description.orientation)});
    }
    return plan;
}
} // namespace clstat::io::tiff
