// ImageJ's description: lines of KEY=VALUE.
#include "utils/readers/TiffSeries.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <tiff.h>

#include <algorithm>
#include <map>

namespace clstat::io::tiff
{
namespace
{
class Properties
{
public:
    explicit Properties(const std::string &description)
    {
        for (const std::string &line : split(description, '\n'))
        {
            if (const size_t sign = line.find('='); sign != std::string::npos)
            {
                _values[trimmed(line.substr(0, sign))] = trimmed(line.substr(sign + 1, line.find('\r') - sign - 1));
            }
        }
    }

    std::string text(const std::string &key, const std::string &otherwise) const
    {
        return _values.count(key) != 0 ? _values.at(key) : otherwise;
    }
    std::optional<double> number(const std::string &key) const
    {
        return to_number(text(key, ""));
    }
    uint64_t count(const std::string &key) const
    {
        return std::max<uint64_t>(to_integer<uint64_t>(text(key, "")).value_or(1), 1);
    }

private:
    std::map<std::string, std::string> _values;
};

std::vector<ArrayAxis> leading_axes(const Properties &properties, const PageForm &form)
{
    std::map<char, uint64_t> sizes{
        {'t', properties.count("frames")}, {'z', properties.count("slices")}, {'c', properties.count("channels")}};
    const uint64_t images = properties.count("images");
    // Some programs count a page's own samples as channels.
    if (sizes['c'] == form.samples && (form.is_planar || images == saturating_product({sizes['t'], sizes['z']})))
    {
        sizes['c'] = 1;
    }
    // The first varies fastest.
    std::string order = lower_case(properties.text("order", ""));
    order = order.size() == 3 && std::is_permutation(order.begin(), order.end(), "czt") ? order : "czt";
    std::vector<ArrayAxis> axes;
    for (const char letter : order)
    {
        axes.insert(axes.begin(), {axis_of_letter(static_cast<char>(letter - 'a' + 'A')), sizes[letter]});
    }
    const uint64_t named = count_values(shape_of(axes));
    axes.insert(axes.begin(), {AxisName::None, images % named == 0 && !form.is_planar ? images / named : 1});
    return axes;
}

/** The origins count pixels from the corner of the first, but slices from the first itself. */
void calibrate(Series &series, const Properties &properties, const Directory &page)
{
    const std::string unit = properties.text("unit", "");
    const auto pixel_size = [&](uint16_t tag)
    {
        const std::vector<double> pixels = page.is_whole(tag) ? page.numbers(tag) : std::vector<double>();
        return !unit.empty() && !pixels.empty() && pixels[0] > 0 ? std::optional(1 / pixels[0]) : std::nullopt;
    };
    series.scale(AxisName::Column, pixel_size(TIFFTAG_XRESOLUTION), unit,
                 0.5 - properties.number("xorigin").value_or(0));
    series.scale(AxisName::Row, pixel_size(TIFFTAG_YRESOLUTION), properties.text("yunit", unit),
                 0.5 - properties.number("yorigin").value_or(0));
    // ImageJ leaves out a spacing of 1.
    series.scale(AxisName::Depth, properties.number("spacing").value_or(unit.empty() ? 0 : 1),
                 properties.text("zunit", unit), 0 - properties.number("zorigin").value_or(0));
    series.scale(AxisName::Time, properties.number("finterval"), properties.text("tunit", "s"), 0);
}
} // namespace

std::vector<Series> imagej_series(Contents &contents)
{
    const std::string description =
        contents.description("ImageJ=").value_or(contents.description("SCIFIO=").value_or(""));
    if (description.empty())
    {
        return {};
    }
    const Properties properties(description);
    std::vector<Series> all = whole_stack(contents, leading_axes(properties, contents.pages[0].form), "ImageJ");
    if (!all.empty())
    {
        calibrate(all[0], properties, contents.first);
    }
    if (properties.number("cf"))
    {
        contents.notices.emplace_back("its values are the stored ones; ImageJ would show them through a calibration");
    }
    return all;
}
} // namespace clstat::io::tiff
