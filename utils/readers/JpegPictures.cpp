#include "utils/readers/JpegPictures.h"

#include "utils/readers/ChosenParts.h"
#include "utils/readers/Exif.h"
#include "utils/readers/Fields.h"
#include "utils/Words.h"

#include <algorithm>
#include <string_view>
#include <tuple>

namespace clstat::io
{
namespace
{
using namespace std::string_view_literals;

enum Marker : uint32_t
{
    BaselineFrame = 0xc0,
    HuffmanTables = 0xc4,
    ArithmeticTables = 0xcc,
    FirstRestart = 0xd0,
    StartOfImage = 0xd8,
    EndOfImage = 0xd9,
    App1 = 0xe1,
    App2 = 0xe2,
    JpegLsFrame = 0xf7
};

/** Goes forwards through a file, a block at a time. */
class Window
{
public:
    explicit Window(const InputFile &file) : _file(file)
    {
    }

    /** At least @p count bytes, unless the file ends first. */
    std::string_view from(uint64_t position, size_t count)
    {
        if (position < _start || position + count > _start + _block.size())
        {
            _block = _file.read_up_to(position, std::max<size_t>(count, 65536));
            _start = position;
        }
        return std::string_view(_block).substr(static_cast<size_t>(position - _start));
    }

    /** Where the next marker is that starts or ends a segment, or else the file's end. */
    uint64_t find_marker(uint64_t position)
    {
        for (std::string_view bytes; (bytes = from(position, 2)).size() >= 2; position += bytes.size() - 1)
        {
            for (size_t at = 0; (at = bytes.find('\xff', at)) < bytes.size() - 1; ++at)
            {
                const auto code = static_cast<uint8_t>(bytes[at + 1]);
                if (code >= BaselineFrame && code != 0xff && (code < FirstRestart || code >= StartOfImage))
                {
                    return position + at;
                }
            }
        }
        return _file.size();
    }

    /** Where the next picture starts, or else the file's end. */
    uint64_t find_picture(uint64_t position)
    {
        while ((position = find_marker(position)) < _file.size() && !starts_with(from(position, 3), "\xff\xd8\xff"))
        {
            position += 2;
        }
        return position;
    }

    /** Whether nothing but padding lies in between. */
    bool is_blank(uint64_t position, uint64_t end)
    {
        for (std::string_view bytes; position < end; position += bytes.size())
        {
            bytes = from(position, 1);
            bytes = bytes.substr(0, static_cast<size_t>(std::min<uint64_t>(bytes.size(), end - position)));
            if (bytes.find_first_not_of("\0\xff\r\n "sv) != std::string_view::npos)
            {
                return false;
            }
        }
        return true;
    }

private:
    const InputFile &_file;
    std::string _block;
    uint64_t _start{0};
};

void take_segment(uint32_t marker, std::string_view segment, JpegPicture &picture)
{
    constexpr uint16_t number_of_images_tag = 0xb001;
    if ((marker < FirstRestart && marker != HuffmanTables && marker != ArithmeticTables) || marker == JpegLsFrame)
    {
        picture.height = big_endian(segment, 1, 2);
        picture.width = big_endian(segment, 3, 2);
        picture.components = big_endian(segment, 5, 1);
        // The last two bits of a lossless frame's marker are set, as are those of JPEG-LS.
        picture.is_unusual = (marker & 3U) == 3 || big_endian(segment, 0, 1) == 12;
    }
    else if (marker == App1)
    {
        picture.is_photograph = true;
        if (starts_with(segment, "Exif\0"sv) && picture.orientation == Orientation::TopLeft)
        {
            picture.orientation = exif_orientation(segment);
        }
    }
    else if (marker == App2 && starts_with(segment, "MPF\0"sv))
    {
        picture.attachments = std::max(exif_number(segment.substr(4), number_of_images_tag).value_or(1), 1U) - 1;
    }
}

JpegPicture scan_picture(Window &window, uint64_t start)
{
    JpegPicture picture{start, start + 2};
    for (;;)
    {
        const uint64_t at = window.find_marker(picture.end);
        const std::string_view head = window.from(at, 4);
        const uint32_t marker = big_endian(head, 1, 1);
        if (head.empty() || marker == StartOfImage || marker == EndOfImage)
        {
            picture.is_whole = marker == EndOfImage;
            picture.end = at + (picture.is_whole ? 2 : 0);
            return picture;
        }
        const size_t length = std::max(big_endian(head, 2, 2), 2U) - 2;
        take_segment(marker, window.from(at + 4, length).substr(0, length), picture);
        picture.end = at + 4 + length;
    }
}

bool are_alike(const JpegPicture &a, const JpegPicture &b)
{
    return std::tie(a.width, a.height, a.components, a.is_unusual, a.orientation) ==
           std::tie(b.width, b.height, b.components, b.is_unusual, b.orientation);
}

void add_frame(const InputFile &file, const JpegPicture &picture, std::vector<JpegPicture> &frames)
{
    if (!frames.empty() && !picture.is_whole)
    {
        file.fail("the file is truncated or damaged: frame " + std::to_string(frames.size()) + " has no end");
    }
    if (!frames.empty() && !are_alike(picture, frames[0]))
    {
        file.fail("frame " + std::to_string(frames.size()) +
                  " differs from frame 0 in size, channels or orientation; " +
                  "all frames must be alike, and a number in brackets after the name chooses one");
    }
    frames.push_back(picture);
}

/** Within what is no picture, three bytes may start like one by chance. Those have no size. */
std::vector<JpegPicture> scan_file(const InputFile &file, Window &window)
{
    std::vector<JpegPicture> all{scan_picture(window, 0)};
    for (uint64_t at = all[0].end; (at = window.find_picture(at)) < file.size();)
    {
        const JpegPicture picture = scan_picture(window, at);
        if (picture.width != 0 || at == all.back().end)
        {
            all.push_back(picture);
        }
        at = picture.end;
    }
    return all;
}
} // namespace

JpegFrames find_jpeg_frames(const InputFile &file, const std::optional<std::string> &part)
{
    Window window(file);
    const std::vector<JpegPicture> all = scan_file(file, window);
    JpegFrames frames;
    if (part)
    {
        for (const size_t chosen : chosen_parts(file, *part, std::vector<std::string>(all.size()), "picture"))
        {
            add_frame(file, all[chosen], frames.pictures);
        }
        return frames;
    }
    size_t unexplained = 0;
    size_t attachments = 0;
    for (size_t i = 0; i < all.size(); ++i)
    {
        const JpegPicture &picture = all[i];
        const bool follows_closely = i == 0 || window.is_blank(all[i - 1].end, picture.start);
        const bool is_smaller = picture.width < all[0].width && picture.height < all[0].height;
        const bool may_be_attached = i > 0 && (all[0].is_photograph || (i == 1 && is_smaller));
        const bool is_as_large = picture.width == all[0].width && picture.height == all[0].height;
        if (attachments > 0)
        {
            --attachments;
            // Such as the other view of a stereo pair.
            unexplained += is_as_large && picture.components == all[0].components ? 1 : 0;
        }
        else if (may_be_attached && (!follows_closely || !picture.is_photograph || !are_alike(picture, all[0])) &&
                 !(follows_closely && frames.pictures.size() > 1 && is_as_large))
        {
            unexplained += picture.is_whole ? 1 : 0;
        }
        else if (!follows_closely)
        {
            file.fail("the file is damaged: what follows frame " + std::to_string(frames.pictures.size() - 1) +
                      " is no picture");
        }
        else
        {
            add_frame(file, picture, frames.pictures);
            attachments = picture.attachments;
        }
    }
    if (frames.pictures.size() > 1 && !all[0].is_photograph && file.size() - all.back().end > 2 &&
        !window.is_blank(all.back().end, file.size()) && starts_with(file.read_up_to(file.size() - 2, 2), "\xff\xd9"))
    {
        file.fail("the file is damaged: its last frame has no start");
    }
    if (unexplained > 0)
    {
        frames.notice = "passing over " + counted(unexplained, "appended picture") +
                        "; a number in brackets after the name chooses one";
    }
    return frames;
}
} // namespace clstat::io
