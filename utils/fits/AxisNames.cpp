#include "utils/fits/AxisNames.h"

#include "utils/fits/WorldCoordinates.h"
#include "utils/Words.h"

#include <map>
#include <set>
#include <utility>

namespace clstat::io::fits
{
namespace
{
std::string type_of(const ArrayAxis &axis)
{
    switch (axis.name)
    {
        case AxisName::Time:
            // The standard would take the steps of a TIME without a unit for seconds.
            return axis.scale && !axis.scale->unit.empty() ? "TIME" : "FRAME";
        case AxisName::Depth:
            return "Z";
        case AxisName::Channel:
            return "CHANNEL";
        case AxisName::Row:
            return "Y";
        case AxisName::Column:
            return "X";
        default:
            return "LINEAR";
    }
}
} // namespace

AxisName name_of_axis(const Header &header, size_t number)
{
    static const std::set<std::string> times{"time", "frame", "utc", "tai", "tt",  "tdb",
                                             "tcg",  "tcb",   "gps", "ut1", "mjd", "jd"};
    static const std::set<std::string> channels{"rgb", "rgba", "color", "colour", "channel", "stokes"};
    const std::string type = lower_case(header.value("CTYPE" + std::to_string(number)));
    if (times.count(type.substr(0, type.find_first_of("-("))) != 0)
    {
        return AxisName::Time;
    }
    const bool is_colour = number == 3 && header.count("NAXIS3") == 3U &&
                           (header.value("COLORSPC") == "RGB" || header.value("COLORTYP") == "RGB");
    if (is_colour || channels.count(type) != 0)
    {
        return AxisName::Channel;
    }
    return is_spectral(type) || type == "z" || type == "depth" ? AxisName::Depth : AxisName::None;
}

void describe_axes(Header &header, const std::vector<ArrayAxis> &axes)
{
    for (size_t number = 1; number <= axes.size(); ++number)
    {
        const ArrayAxis &axis = axes[number - 1];
        std::optional<AxisScale> scale = axis.scale;
        if (scale)
        {
            scale->unit = unit_text(scale->unit);
        }
        if (scale || axis.name == AxisName::Time || axis.name == AxisName::Depth || axis.name == AxisName::Channel)
        {
            describe_axis(header, number, type_of(axis), scale);
        }
    }
}

std::string unit_text(const std::string &unit)
{
    static const std::map<std::string, std::string> words{{"micron", "um"}, {"microns", "um"}, {"sec", "s"},
                                                          {"msec", "ms"},   {"hr", "h"},       {"pixels", "pixel"}};
    const auto found = words.find(unit);
    std::string text = found == words.end() ? unit : found->second;
    for (const auto &[sign, word] :
         {std::pair("\u00b5", "u"), std::pair("\u03bc", "u"), std::pair("\u00c5", "Angstrom"),
          std::pair("\u212b", "Angstrom"), std::pair("\u00b0", "deg")})
    {
        if (const size_t at = text.find(sign); at != std::string::npos)
        {
            text.replace(at, std::string(sign).size(), word);
        }
    }
    return text;
}
} // namespace clstat::io::fits
