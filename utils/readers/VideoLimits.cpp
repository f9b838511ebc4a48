#include "utils/readers/VideoLimits.h"

#include "utils/readers/Fields.h"

#include <algorithm>
#include <climits>
#include <string_view>

namespace clstat::io
{
namespace
{
constexpr double no_bound = INT_MAX;

double pixels_per_byte_of_bmp(std::string_view file)
{
    constexpr uint32_t oldest_header_size = 12;
    const bool is_oldest = little_endian(file, 14, 4) == oldest_header_size;
    const uint32_t compression = is_oldest ? 0 : little_endian(file, 30, 4);
    const bool has_runs = compression == 1 || compression == 2;
    return has_runs ? 128 : 8.0 / std::max(little_endian(file, is_oldest ? 24 : 28, 2), 1U);
}

/** A flat plane takes no bits. Any other takes one for each value, of which it may have one for four pixels. */
double pixels_per_byte_of_ut_video(const AVCodecParameters &stream, std::string_view packet)
{
    const auto family = static_cast<char>(stream.codec_tag >> 8U);
    const bool is_deep = family == 'Q';
    const uint64_t slices = 1 + (is_deep ? little_endian(packet, 2, 1) : little_endian(extradata_of(stream), 15, 1));
    // A plane has its code lengths, where each slice ends, and its codes. With 10 bits, the lengths come last.
    const uint64_t first_end = (is_deep ? 4 : 256) + 4 * (slices - 1);
    const uint64_t flat_plane = (is_deep ? 1024 : 256) + 4 * slices;
    bool is_flat = family != 'M' && packet.size() >= 3 * flat_plane;
    for (uint64_t plane = 0; plane < 4 && (plane + 1) * flat_plane <= packet.size(); ++plane)
    {
        is_flat = is_flat && little_endian(packet, first_end + plane * flat_plane, 4) == 0;
    }
    return is_flat ? no_bound : (family == 'M' ? 512 : 32);
}

/** What the codec's cheapest picture, a flat one, does not reach. */
double pixels_per_byte(const AVCodecParameters &stream, std::string_view packet)
{
    switch (stream.codec_id)
    {
        // JPEG-LS, which this decoder reads too, spends a bit on a run of up to 32,768.
        case AV_CODEC_ID_MJPEG:
        case AV_CODEC_ID_JPEGLS:
            return packet.find("\xff\xf7") != std::string_view::npos ? 1U << 18U : 2048;
        case AV_CODEC_ID_BMP:
            return pixels_per_byte_of_bmp(packet);
        case AV_CODEC_ID_UTVIDEO:
            return pixels_per_byte_of_ut_video(stream, packet);
        case AV_CODEC_ID_RAWVIDEO:
        case AV_CODEC_ID_HUFFYUV:
        case AV_CODEC_ID_FFVHUFF:
        case AV_CODEC_ID_MAGICYUV:
        case AV_CODEC_ID_V210:
        case AV_CODEC_ID_R210:
        case AV_CODEC_ID_DDS:
        case AV_CODEC_ID_DPX:
        case AV_CODEC_ID_XWD:
            return 8;
        // Runs of up to 256 bytes, of which a pixel may be one bit.
        case AV_CODEC_ID_PCX:
        case AV_CODEC_ID_PSD:
        case AV_CODEC_ID_QOI:
        case AV_CODEC_ID_SUNRAST:
        case AV_CODEC_ID_TARGA:
            return 1024;
        // A bit for each block of 8x8 or 16x16.
        case AV_CODEC_ID_MPEG1VIDEO:
        case AV_CODEC_ID_MPEG2VIDEO:
        case AV_CODEC_ID_MPEG4:
        case AV_CODEC_ID_H263:
        case AV_CODEC_ID_FLV1:
        case AV_CODEC_ID_PRORES:
        case AV_CODEC_ID_DNXHD:
            return 2048;
        // 12 bits for a string of 4096.
        case AV_CODEC_ID_GIF:
            return 2731;
        // Deflate shrinks by up to 1032, and a pixel may be one bit.
        case AV_CODEC_ID_PNG:
        case AV_CODEC_ID_APNG:
        // Rows of up to 65,535 pixels may share their runs.
        case AV_CODEC_ID_SGI:
            return 8256;
        // Arithmetic codes spend a small part of a bit on each block.
        case AV_CODEC_ID_H264:
        case AV_CODEC_ID_VP8:
        case AV_CODEC_ID_EXR:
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

int64_t most_pixels_in(const AVPacket &packet, const AVCodecParameters &stream)
{
    // The sum leaves room for the columns that a decoder adds to align its rows.
    const double most = pixels_always_allowed + pixels_per_byte(stream, bytes_of(packet)) * packet.size;
    return static_cast<int64_t>(std::min(most, no_bound));
}
} // namespace clstat::io
