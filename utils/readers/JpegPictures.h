#pragma once

#include "utils/Description.h"
#include "utils/InputFile.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
/** One of the pictures that follow one another in a JPEG file, as its markers describe it. */
struct JpegPicture
{
    uint64_t start{0};
    uint64_t end{0};
    bool is_whole{false};
    uint32_t width{0};
    uint32_t height{0};
    uint32_t components{0};
    /** Lossless, JPEG-LS, or of 12 bits. */
    bool is_unusual{false};
    /** It has EXIF or XMP, so that previews or a maker's notes may follow it. */
    bool is_photograph{false};
    Orientation orientation{Orientation::TopLeft};
    /** How many of the next pictures belong to this one, by its multi-picture (MPF) segment. */
    uint32_t attachments{0};
};

struct JpegFrames
{
    /** At least one. */
    std::vector<JpegPicture> pictures;
    /** About those that were passed over. */
    std::optional<std::string> notice;
};

/** The pictures that @p part chooses, or else all but the previews and other attachments. Decodes nothing. */
JpegFrames find_jpeg_frames(const InputFile &file, const std::optional<std::string> &part);
} // namespace clstat::io
