#include "utils/writers/TiffDescriptions.h"

#include "utils/Shape.h"

#include <json-c/json.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <map>
#include <memory>

namespace clstat::io::tiff
{
namespace
{
/** The shortest that reads back the same. */
std::string number_text(double value)
{
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string letters_of(const std::vector<ArrayAxis> &axes)
{
    static const std::map<AxisName, char> all{{AxisName::None, 'Q'},    {AxisName::Time, 'T'}, {AxisName::Depth, 'Z'},
                                              {AxisName::Channel, 'C'}, {AxisName::Row, 'Y'},  {AxisName::Column, 'X'}};
    std::string letters;
    for (const ArrayAxis &axis : axes)
    {
        letters += all.at(axis.name);
    }
    return letters;
}

/** Whether @p part is @p whole without some of its letters. */
bool is_part_of(const std::string &part, const std::string &whole)
{
    auto next = part.begin();
    for (const char letter : whole)
    {
        next += next != part.end() && *next == letter ? 1 : 0;
    }
    return next == part.end();
}

std::string imagej_unit(const std::string &unit)
{
    static const std::map<std::string, std::string> others{{"um", "micron"}, {"s", "sec"}, {"", "pixel"}};
    std::string text = others.count(unit) != 0 ? others.at(unit) : unit;
    std::replace_if(
        text.begin(), text.end(), [](char letter) { return letter < ' ' || letter > '~' || letter == '\\'; }, '?');
    return text;
}

/** Nothing for a scale in a unit that OME lacks. */
std::optional<std::string> ome_scale(const Hyperstack &stack, AxisName name, const std::string &attribute)
{
    static const std::map<std::string, std::string> lengths{
        {"m", "m"},   {"cm", "cm"},           {"mm", "mm"},   {"um", "&#181;m"}, {"nm", "nm"},
        {"pm", "pm"}, {"Angstrom", "&#197;"}, {"inch", "in"}, {"pixel", "pixel"}};
    static const std::map<std::string, std::string> times{{"d", "d"},   {"h", "h"},        {"min", "min"}, {"s", "s"},
                                                          {"ms", "ms"}, {"us", "&#181;s"}, {"ns", "ns"}};
    const std::optional<AxisScale> scale = stack.scale(name);
    const auto &units = name == AxisName::Time ? times : lengths;
    if (!scale || units.count(scale->unit) == 0)
    {
        return std::nullopt;
    }
    return " " + attribute + "=\"" + number_text(std::abs(scale->step)) + "\" " + attribute + "Unit=\"" +
           units.at(scale->unit) + "\"";
}
} // namespace

Hyperstack::Hyperstack(const ArrayLayout &array)
    : axes(array.description.axes), type(array.sample_type), images(array.as_images())
{
    const size_t in_page = array.has_channels ? 3 : 2;
    if (shape_of(axes) != array.shape)
    {
        axes.clear();
        for (const uint64_t length : array.shape)
        {
            const size_t later = array.shape.size() - axes.size();
            constexpr std::array names{AxisName::Row, AxisName::Column, AxisName::Channel};
            axes.push_back({later <= in_page ? names[in_page - later] : AxisName::None, length});
        }
    }
    leading.assign(axes.begin(), axes.end() - static_cast<ptrdiff_t>(std::min(in_page, axes.size())));
    is_picture = letters_of(axes).compare(leading.size(), 2, "YX") == 0;
    if (is_picture && !array.has_channels && !leading.empty() && leading.back().name == AxisName::Channel &&
        leading.back().size <= UINT16_MAX &&
        (array.description.geo || (array.description.has_planar_bands && leading.size() == 1)))
    {
        bands = leading.back().size;
        leading.pop_back();
    }
}

std::string Hyperstack::letters() const
{
    std::string text = letters_of(axes);
    if (!text.empty() && text.back() == 'C')
    {
        text.back() = 'S';
    }
    if (bands > 1)
    {
        text[leading.size()] = 'S';
    }
    return text;
}

uint64_t Hyperstack::size(AxisName name) const
{
    const auto axis =
        std::find_if(leading.begin(), leading.end(), [name](const ArrayAxis &a) { return a.name == name; });
    return axis != leading.end() ? axis->size : 1;
}

std::optional<AxisScale> Hyperstack::scale(AxisName name) const
{
    const auto axis = std::find_if(axes.begin(), axes.end(), [name](const ArrayAxis &a) { return a.name == name; });
    return axis != axes.end() ? axis->scale : std::nullopt;
}

bool Hyperstack::is_more_than_pages() const
{
    const std::optional<AxisScale> across = scale(AxisName::Column);
    return letters_of(leading).find_first_not_of('Q') != std::string::npos ||
           (across && across->unit != "cm" && across->unit != "inch");
}

std::optional<std::string> imagej_description(const Hyperstack &stack)
{
    const std::string type = stack.type.name();
    const bool is_grey =
        stack.images.channels == 1 && (type == "bool" || type == "uint8" || type == "uint16" || type == "float32");
    const bool is_rgb = stack.images.channels == 3 && type == "uint8";
    if (!stack.is_picture || stack.bands > 1 || !(is_grey || is_rgb) || !is_part_of(letters_of(stack.leading), "TZC"))
    {
        return std::nullopt;
    }
    std::string text = "ImageJ=1.11a\n";
    const auto add = [&text](bool is_needed, const std::string &key, const std::string &value)
    {
        text += is_needed ? key + "=" + value + "\n" : "";
    };
    add(true, "images", std::to_string(stack.images.frames));
    for (const auto &[name, key] : {std::pair(AxisName::Channel, "channels"), std::pair(AxisName::Depth, "slices"),
                                    std::pair(AxisName::Time, "frames")})
    {
        add(stack.size(name) > 1, key, std::to_string(stack.size(name)));
    }
    add(stack.images.frames > 1, "hyperstack", "true");
    add(stack.size(AxisName::Channel) > 1 && is_grey, "mode", "grayscale");

    const std::optional<AxisScale> x = stack.scale(AxisName::Column);
    const std::optional<AxisScale> y = stack.scale(AxisName::Row);
    const std::optional<AxisScale> z = stack.scale(AxisName::Depth);
    // ImageJ counts from the corner of the first pixel, but from the first slice itself.
    const auto add_origin = [&](const std::string &key, const AxisScale &scale, double centre)
    {
        const double origin = std::round((centre - scale.origin / scale.step) * 1e6) / 1e6;
        add(scale.step > 0 && origin != 0, key, number_text(origin));
    };
    if (x && y)
    {
        add(true, "unit", imagej_unit(x->unit));
        add(y->unit != x->unit, "yunit", imagej_unit(y->unit));
        add_origin("xorigin", *x, 0.5);
        add_origin("yorigin", *y, 0.5);
    }
    if (z)
    {
        add(!z->unit.empty() && (!x || !y || z->unit != x->unit), "zunit", imagej_unit(z->unit));
        add(true, "spacing", number_text(std::abs(z->step)));
        add_origin("zorigin", *z, 0);
    }
    if (const std::optional<AxisScale> t = stack.scale(AxisName::Time); t && !t->unit.empty())
    {
        add(true, "finterval", number_text(t->step));
        add(t->unit != "s", "tunit", imagej_unit(t->unit));
    }
    return text;
}

std::optional<std::string> ome_description(const Hyperstack &stack)
{
    static const std::map<std::string, std::string> types{
        {"bool", "uint8"},    {"uint8", "uint8"}, {"int8", "int8"},     {"uint16", "uint16"}, {"int16", "int16"},
        {"uint32", "uint32"}, {"int32", "int32"}, {"float32", "float"}, {"float64", "double"}};
    // The fastest first, and then those that the array lacks.
    const std::string own = letters_of(stack.leading);
    std::string order(own.rbegin(), own.rend());
    for (const char letter : {'C', 'Z', 'T'})
    {
        order += order.find(letter) == std::string::npos ? std::string(1, letter) : "";
    }
    if (!stack.is_picture || types.count(stack.type.name()) == 0 || order.size() != 3)
    {
        return std::nullopt;
    }
    const uint64_t samples = stack.bands * stack.images.channels;
    const auto count = [](const std::string &attribute, uint64_t value)
    {
        return " " + attribute + "=\"" + std::to_string(value) + "\"";
    };
    std::string xml = R"(<?xml version="1.0" encoding="UTF-8"?>)"
                      R"(<OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" Creator="clstat">)"
                      R"(<Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XY)" +
                      order + "\" Type=\"" + types.at(stack.type.name()) + "\"" + count("SizeX", stack.images.width) +
                      count("SizeY", stack.images.height) + count("SizeZ", stack.size(AxisName::Depth)) +
                      count("SizeC", stack.size(AxisName::Channel) * samples) +
                      count("SizeT", stack.size(AxisName::Time));
    xml += stack.images.channels > 1 ? R"( Interleaved="true")" : "";
    for (const auto &[name, attribute] :
         {std::pair(AxisName::Column, "PhysicalSizeX"), std::pair(AxisName::Row, "PhysicalSizeY"),
          std::pair(AxisName::Depth, "PhysicalSizeZ"), std::pair(AxisName::Time, "TimeIncrement")})
    {
        xml += ome_scale(stack, name, attribute).value_or("");
    }
    xml += ">";
    for (uint64_t channel = 0; channel < stack.size(AxisName::Channel); ++channel)
    {
        xml += "<Channel ID=\"Channel:0:" + std::to_string(channel) + "\"" + count("SamplesPerPixel", samples) + "/>";
    }
    return xml + "<TiffData IFD=\"0\"" + count("PlaneCount", stack.images.frames / stack.bands) +
           "/></Pixels></Image></OME>";
}

std::string shaped_description(const Hyperstack &stack)
{
    const std::unique_ptr<json_object, int (*)(json_object *)> root(json_object_new_object(), json_object_put);
    const auto add = [&root](const char *key, json_object *value)
    {
        json_object_object_add(root.get(), key, value);
        return value;
    };
    json_object *const shape = add("shape", json_object_new_array());
    for (const uint64_t size : stack.axes.empty() ? std::vector<uint64_t>{1} : shape_of(stack.axes))
    {
        json_object_array_add(shape, json_object_new_uint64(size));
    }
    if (stack.axes.size() > 2 || stack.letters().find_first_of("TZC") != std::string::npos)
    {
        add("axes", json_object_new_string(stack.letters().c_str()));
    }
    if (std::any_of(stack.axes.begin(), stack.axes.end(), [](const ArrayAxis &axis) { return axis.scale.has_value(); }))
    {
        json_object *const scales = add("axis_scales", json_object_new_array());
        for (const ArrayAxis &axis : stack.axes)
        {
            json_object *const scale = axis.scale ? json_object_new_object() : nullptr;
            json_object_array_add(scales, scale);
            if (axis.scale)
            {
                json_object_object_add(scale, "origin", json_object_new_double(axis.scale->origin));
                json_object_object_add(scale, "step", json_object_new_double(axis.scale->step));
                json_object_object_add(scale, "unit", json_object_new_string(axis.scale->unit.c_str()));
            }
        }
    }
    return json_object_to_json_string_ext(root.get(), JSON_C_TO_STRING_PLAIN);
}
} // namespace clstat::io::tiff
