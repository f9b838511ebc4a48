// An input is a file. A first line that starts with "--raw " or "--part " says how to read the rest, and one with
// "--name " is a file's name.
#include "utils/FileNames.h"
#include "utils/OpenImage.h"
#include "utils/readers/JpegPictures.h"

#include <cstdlib>

namespace
{
using namespace clstat::io;

/** Beyond not crashing, a frame must be the same whether it is read whole or row by row, from the bottom up. */
void read_both_ways(ImageReader &image)
{
    const ImageLayout &layout = image.layout();
    if (layout.frame_bytes() > size_t{1} << 20U || layout.height > 512)
    {
        return;
    }
    std::vector<uint8_t> whole(layout.frame_bytes());
    std::vector<uint8_t> by_rows(layout.frame_bytes());
    for (const size_t frame : {layout.frames - 1, size_t{0}})
    {
        image.read_frame(frame, whole.data());
        for (size_t y = layout.height; y-- > 0;)
        {
            image.read_rows(frame, {y, 1}, &by_rows[y * layout.row_bytes()]);
        }
        if (whole != by_rows)
        {
            std::abort();
        }
    }
}

void check_name(const std::string &name, const std::string &other)
{
    const std::optional<NumberedName> pattern = NumberedName::parse(name);
    if ((pattern && !is_naturally_before(pattern->with(2), pattern->with(10))) ||
        (name != other && is_naturally_before(name, other) == is_naturally_before(other, name)))
    {
        std::abort();
    }
}
} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    std::string contents(data, data + size);
    const std::string line = contents.substr(0, contents.find('\n'));
    ReadOptions options;
    options.axis_order = static_cast<AxisOrder>(size % 4);
    try
    {
        if (line.rfind("--name ", 0) == 0)
        {
            // A file's name has at most 255 bytes.
            check_name(line.substr(7, 240), contents.substr(line.size(), 240));
            return 0;
        }
        if (line.rfind("--raw ", 0) == 0)
        {
            options.raw = RawFormat::parse(line.substr(6));
            contents.erase(0, line.size() + 1);
        }
        if (line.rfind("--part ", 0) == 0)
        {
            options.part = line.substr(7);
            contents.erase(0, line.size() + 1);
        }
        if (contents.rfind("\xff\xd8", 0) == 0)
        {
            find_jpeg_frames(InputFile::holding("input", contents), options.part);
        }
        read_both_ways(*open_image(InputFile::holding("input", contents), options));
    }
    catch (const FileError &)
    {
    }
    catch (const std::invalid_argument &)
    {
    }
    return 0;
}
