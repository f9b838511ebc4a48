#include "utils/readers/Fields.h"
#include "utils/readers/Readers.h"

#include <string>
#include <utility>

namespace clstat::io
{
namespace
{
/** Makes entry i of the palette at @p at the grey i, if the @p flags say that there is one. Returns where it ends. */
size_t number_palette(std::string &gif, size_t at, uint32_t flags)
{
    const size_t bytes = (flags & 0x80U) != 0 ? size_t{6} << (flags & 7U) : 0;
    for (size_t i = 0; i < bytes && at + i < gif.size(); ++i)
    {
        gif[at + i] = static_cast<char>(i / 3);
    }
    return at + bytes;
}

/** FFmpeg gives only colours, so these become the indices. In later frames, transparency stands for no change. */
std::string with_indices_as_colours(std::string gif)
{
    constexpr uint32_t control_extension = 0x21f9;
    bool is_first = true;
    size_t at = number_palette(gif, 13, little_endian(gif, 10, 1));
    while (at + 3 < gif.size() && (gif[at] == '!' || gif[at] == ','))
    {
        if (is_first && big_endian(gif, at, 2) == control_extension)
        {
            gif[at + 3] = static_cast<char>(gif[at + 3] & ~1);
        }
        is_first = is_first && gif[at] != ',';
        at = gif[at] == ',' ? number_palette(gif, at + 10, little_endian(gif, at + 9, 1)) + 1 : at + 2;
        while (const uint32_t block = little_endian(gif, at++, 1))
        {
            at += block;
        }
    }
    return gif;
}
} // namespace

std::unique_ptr<ImageReader> open_gif(InputFile file, const ReadOptions &options)
{
    if (options.as_indices)
    {
        file = InputFile::holding(file.name(), with_indices_as_colours(file.read_up_to(0, file.size())));
    }
    return open_video(std::move(file), options);
}
} // namespace clstat::io
