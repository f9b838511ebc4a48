#include "utils/readers/PictureSigns.h"

#include "utils/readers/Fields.h"

#include <algorithm>

namespace clstat::io
{
bool looks_like_pnm(std::string_view head)
{
    constexpr std::string_view space = " \t\n\v\f\r";
    if (starts_with(head, "P7"))
    {
        return head.find("\nWIDTH") != std::string_view::npos;
    }
    // A width follows, unless comments or the file's end come first.
    const size_t width = std::min(head.find_first_not_of(space, 2), head.size());
    const size_t end = std::min(head.find_first_not_of("0123456789", width), head.size());
    return end == head.size() || head[end] == '#' || (end > width && space.find(head[end]) != std::string_view::npos);
}

bool looks_like_tga(std::string_view head)
{
    const auto field = [head](size_t at, size_t count)
    {
        return little_endian(head, at, count);
    };
    const auto is_depth = [](uint32_t bits)
    {
        return bits == 15 || bits == 16 || bits == 24 || bits == 32;
    };
    constexpr uint32_t has_runs = 8;
    const uint32_t kind = field(2, 1) & ~has_runs;
    const uint32_t depth = field(16, 1);
    const bool has_colours = kind == 1 ? field(1, 1) == 1 && is_depth(field(7, 1)) && depth == 8
                                       : field(1, 1) == 0 && field(3, 4) == 0 &&
                                             ((kind == 2 && is_depth(depth)) || (kind == 3 && depth == 8));
    return has_colours && field(12, 2) != 0 && field(14, 2) != 0 && (field(17, 1) & 0xc0U) == 0;
}
} // namespace clstat::io
