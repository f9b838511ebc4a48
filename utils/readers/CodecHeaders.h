#pragma once

#include "utils/FFmpeg.h"

#include <string>
#include <vector>

// The few facts in codecs' headers that FFmpeg does not pass on.
namespace clstat::io
{
/** Whether it is H.264 without chroma, to which FFmpeg adds grey planes. */
bool is_monochrome_h264(const AVCodecParameters &stream);

/** Whether it is a key frame of H.264 that is no IDR picture, so that those after it may refer to earlier ones. */
bool opens_a_gop(const AVPacket &packet, const AVCodecParameters &stream);

/** Whether it is JPEG 2000 of signed values, which FFmpeg raises by half of their range. */
bool is_signed_jpeg2000(const AVPacket &packet, const AVCodecParameters &stream);

/** What FFmpeg passes over in an OpenEXR. */
struct ExrOmissions
{
    std::vector<std::string> channels;
    bool has_more_parts{false};
    /** Beside colours there is a Y, so that it would give their green as if it were that. */
    bool mistakes_green{false};
};

ExrOmissions exr_omissions(const AVPacket &packet, const AVCodecParameters &stream);
} // namespace clstat::io
