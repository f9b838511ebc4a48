#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace clstat::cli
{
/** Each from 0 to 255. */
struct Colour
{
    double red;
    double green;
    double blue;
};

/** Draws an even number of rows of pixels, two to a line: in colour if standard output shows it, else in ASCII. */
std::string draw_picture(const std::vector<Colour> &pixels, size_t columns);
} // namespace clstat::cli
