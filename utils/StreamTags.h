#pragma once

#include "utils/Description.h"
#include "utils/FFmpeg.h"

#include <cstring>

// Between a description and what FFmpeg says of a stream.
namespace clstat::io
{
/** A colour tag that is below @p end, or else "unspecified". FFmpeg stores a file's number even if no enum holds it. */
template <typename Tag>
Tag known_tag(const Tag &tag, Tag end)
{
    // It is the same for primaries, transfer and matrix.
    constexpr unsigned int unspecified = AVCOL_SPC_UNSPECIFIED;
    unsigned int number = 0;
    std::memcpy(&number, &tag, sizeof(tag));
    return static_cast<Tag>(number < static_cast<unsigned int>(end) ? number : unspecified);
}

/** Sets the orientation, pixel aspect and colour tags, by a stream and its first frame. */
void read_stream_tags(const FFmpeg &av, const AVStream &stream, const AVFrame &first, Description &description);

/** Sets those that an encoder puts into its own headers, but for the matrix and the range. */
void write_codec_tags(const FFmpeg &av, const Description &description, AVCodecContext &codec);

/** Sets those that only the container holds. */
void write_stream_tags(const FFmpeg &av, const Description &description, AVStream &stream);

/** Whether FFmpeg can write an orientation into Matroska. */
constexpr bool matroska_has_orientation = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);
} // namespace clstat::io
