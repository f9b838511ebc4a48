#include "tools/clstat/demo/TerminalPicture.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <string_view>
#include <unistd.h>

namespace clstat::cli
{
namespace
{
enum class Palette
{
    None,
    Colours256,
    TrueColour
};

std::string_view environment(const char *name)
{
    const char *const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

Palette terminal_palette()
{
    if (isatty(STDOUT_FILENO) == 0 || !environment("NO_COLOR").empty())
    {
        return Palette::None;
    }
    if (environment("COLORTERM") == "truecolor" || environment("COLORTERM") == "24bit")
    {
        return Palette::TrueColour;
    }
    return environment("TERM").find("256color") == std::string_view::npos ? Palette::None : Palette::Colours256;
}

/** The nearest of xterm's six levels: 0, 95, 135, 175, 215 and 255. */
long cube_level(double value)
{
    return value < 47.5 ? 0 : std::max(1L, std::lround((value - 55) / 40));
}

std::string colour_code(const Colour &colour, Palette palette)
{
    using std::to_string;
    if (palette == Palette::TrueColour)
    {
        return "2;" + to_string(std::lround(colour.red)) + ";" + to_string(std::lround(colour.green)) + ";" +
               to_string(std::lround(colour.blue));
    }
    return "5;" + to_string(16 + 36 * cube_level(colour.red) + 6 * cube_level(colour.green) + cube_level(colour.blue));
}

double brightness(const Colour &colour)
{
    return 0.299 * colour.red + 0.587 * colour.green + 0.114 * colour.blue;
}

std::string draw_cell(const Colour &upper, const Colour &lower, Palette palette)
{
    if (palette == Palette::None)
    {
        constexpr std::string_view shades = "  .:-=+*#%@";
        const double fraction = (brightness(upper) + brightness(lower)) / 512;
        return std::string(shades.substr(static_cast<size_t>(fraction * shades.size()), 1));
    }
    return "\x1b[38;" + colour_code(upper, palette) + ";48;" + colour_code(lower, palette) + "m\u2580";
}
} // namespace

std::string draw_picture(const std::vector<Colour> &pixels, size_t columns)
{
    const Palette palette = terminal_palette();
    std::string picture;
    for (size_t line = 0; line + 2 * columns <= pixels.size(); line += 2 * columns)
    {
        for (size_t x = 0; x < columns; ++x)
        {
            picture += draw_cell(pixels[line + x], pixels[line + columns + x], palette);
        }
        picture += palette == Palette::None ? "\n" : "\x1b[0m\n";
    }
    return picture;
}
} // namespace clstat::cli
