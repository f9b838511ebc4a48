#include "utils/readers/VideoLimits.h"

#include <algorithm>
#include <climits>
#include <string_view>

namespace clstat::io
{
namespace
{
// Some formats let a picture leave most of its canvas blank, and this much costs little to try.
constexpr int64_t always_allowed = int64_t{1} << 24U;
constexpr double no_bound = INT_MAX;

uint32_t little_endian(std::string_view bytes, size_t at, size_t count)
{
    uint32_t value = 0;
    for (size_t i = count; i-- > 0 && at + count <= bytes.size();)
    {
        value = value << 8U | static_cast<uint8_t>(bytes[at + i]);
    }
    return value;
}

double pixels_per_byte_of_bmp(std::string_view file)
{
    constexpr uint32_t oldest_header_size = 12;
    const bool is_oldest = little_endian(file, 14, 4) == oldest_header_size;
    const uint32_t compression = is_oldest ? 0 : little_endian(file, 30, 4);
    const bool has_runs = compression == 1 || compression == 2;
    return has_runs ? 128 : 8.0 / std::max(little_endian(file, is_oldest ? 24 : 28, 2), 1U);
}

double pixels_per_byte_of_webp(std::string_view file)
{
    const bool is_truncated = little_endian(file, 4, 4) > file.size();
    // Without loss, a flat picture takes no bits at all.
    return is_truncated ? 0 : (file.find("VP8L") != std::string_view::npos ? no_bound : 1U << 17U);
}

/** What the codec's cheapest picture, a flat one, does not reach. */
double pixels_per_byte(AVCodecID codec, std::string_view packet)
{
    switch (codec)
    {
        case AV_CODEC_ID_BMP:
            return pixels_per_byte_of_bmp(packet);
        case AV_CODEC_ID_WEBP:
            return pixels_per_byte_of_webp(packet);
        case AV_CODEC_ID_RAWVIDEO:
        case AV_CODEC_ID_HUFFYUV:
        case AV_CODEC_ID_FFVHUFF:
            return 8;
        // A bit for each block of 8x8 or 16x16.
        case AV_CODEC_ID_MJPEG:
        case AV_CODEC_ID_MPEG1VIDEO:
        case AV_CODEC_ID_MPEG2VIDEO:
        case AV_CODEC_ID_MPEG4:
        case AV_CODEC_ID_H263:
        case AV_CODEC_ID_FLV1:
        case AV_CODEC_ID_PRORES:
            return 2048;
        // 12 bits for a string of 4096.
        case AV_CODEC_ID_GIF:
            return 2731;
        // Deflate shrinks by up to 1032, and a pixel may be one bit.
        case AV_CODEC_ID_PNG:
        case AV_CODEC_ID_APNG:
            return 8256;
        // Arithmetic codes spend a small part of a bit on each block.
        case AV_CODEC_ID_H264:
        case AV_CODEC_ID_VP8:
            return 1U << 17U;
        case AV_CODEC_ID_HEVC:
        case AV_CODEC_ID_VP9:
        case AV_CODEC_ID_FFV1:
            return 1U << 20U;
        default:
            return no_bound;
    }
}
} // namespace

int64_t most_pixels_in(const AVPacket &packet, AVCodecID codec)
{
    const std::string_view bytes(reinterpret_cast<const char *>(packet.data), static_cast<size_t>(packet.size));
    // The sum leaves room for the columns that a decoder adds to align its rows.
    return static_cast<int64_t>(std::min(always_allowed + pixels_per_byte(codec, bytes) * packet.size, no_bound));
}
} // namespace clstat::io
