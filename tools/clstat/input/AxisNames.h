#pragma once

#include "utils/Description.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace clstat::cli
{
/** In the order of io::AxisName. */
constexpr std::string_view axis_letters = "?tzcyx";

inline char letter_of(io::AxisName name)
{
    return axis_letters[static_cast<size_t>(name)];
}

/** "(t=4, 3, y=480, x=640)" */
inline std::string axes_text(const std::vector<io::ArrayAxis> &axes)
{
    std::string text;
    for (const io::ArrayAxis &axis : axes)
    {
        text += text.empty() ? "" : ", ";
        text += axis.own_name() == io::AxisName::None ? std::string() : std::string{letter_of(axis.own_name()), '='};
        text += std::to_string(axis.size);
    }
    return "(" + text + ")";
}

/** How many axes stand before the rows, or before the columns if there are no rows. */
inline size_t leading_axes(const std::vector<io::ArrayAxis> &axes)
{
    const auto is_in_plane = [](const io::ArrayAxis &axis)
    {
        return axis.name == io::AxisName::Row || axis.name == io::AxisName::Column;
    };
    return static_cast<size_t>(std::find_if(axes.begin(), axes.end(), is_in_plane) - axes.begin());
}

/** The places of the axes that count frames, without those of size 1. */
inline std::vector<size_t> frame_axes(const std::vector<io::ArrayAxis> &axes)
{
    std::vector<size_t> places;
    for (size_t i = 0; i < leading_axes(axes); ++i)
    {
        places.insert(places.end(), axes[i].name != io::AxisName::Channel && axes[i].size > 1 ? 1 : 0, i);
    }
    return places;
}
} // namespace clstat::cli
