#include "utils/StreamTags.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>
#include <tuple>
#include <vector>

namespace clstat::io
{
namespace
{
using DisplayMatrix = std::array<int32_t, 9>;

/** For each orientation in order, the a, b, c and d by which a player shows (x, y) at (ax + cy, bx + dy). */
constexpr std::array<std::array<int, 4>, 8> turns{{{1, 0, 0, 1},
                                                   {-1, 0, 0, 1},
                                                   {-1, 0, 0, -1},
                                                   {1, 0, 0, -1},
                                                   {0, 1, 1, 0},
                                                   {0, 1, -1, 0},
                                                   {0, -1, -1, 0},
                                                   {0, -1, 1, 0}}};

/** The array and its length. */
template <typename Stream>
auto side_data_of(Stream &stream)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 30, 100)
    return std::tie(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data);
#else
    return std::tie(stream.side_data, stream.nb_side_data);
#endif
}

void add_side_data(const FFmpeg &av, AVStream &stream, AVPacketSideDataType type, const void *bytes, size_t size)
{
    if (size == 0)
    {
        return;
    }
    auto [all, count] = side_data_of(stream);
    void *const longer = av.av_realloc_array(all, static_cast<size_t>(count) + 1, sizeof(AVPacketSideData));
    all = longer != nullptr ? static_cast<AVPacketSideData *>(longer) : throw std::bad_alloc();
    void *const copy = av.av_memdup(bytes, size);
    all[count] = {copy != nullptr ? static_cast<uint8_t *>(copy) : throw std::bad_alloc(), size, type};
    ++count;
}

void read_orientation(const std::vector<uint8_t> &bytes, Description &description)
{
    DisplayMatrix matrix{};
    if (bytes.size() < sizeof(matrix))
    {
        return;
    }
    std::memcpy(matrix.data(), bytes.data(), sizeof(matrix));
    const std::array<int64_t, 4> factors{matrix[0], matrix[1], matrix[3], matrix[4]};
    const int64_t largest =
        std::max({std::abs(factors[0]), std::abs(factors[1]), std::abs(factors[2]), std::abs(factors[3])});
    // Like players, this passes over half a degree.
    std::array<int, 4> signs{};
    std::transform(factors.begin(), factors.end(), signs.begin(),
                   [largest](int64_t factor) { return 100 * std::abs(factor) <= largest ? 0 : (factor > 0 ? 1 : -1); });
    if (const auto found = std::find(turns.begin(), turns.end(), signs); found != turns.end())
    {
        description.orientation = static_cast<Orientation>(found - turns.begin() + 1);
    }
    else if (largest != 0)
    {
        description.notices.emplace_back("its rotation is no multiple of 90 degrees, so it is read as it is stored");
    }
}
} // namespace

void read_stream_tags(const FFmpeg &av, const AVStream &stream, const AVFrame &first, Description &description)
{
    const auto side_data = [&](AVPacketSideDataType of_stream, AVFrameSideDataType of_frame) -> std::vector<uint8_t>
    {
        const auto [all, count] = side_data_of(stream);
        for (int i = 0; i < count; ++i)
        {
            if (all[i].type == of_stream)
            {
                return {all[i].data, all[i].data + all[i].size};
            }
        }
        const AVFrameSideData *const found = av.av_frame_get_side_data(&first, of_frame);
        return found != nullptr ? std::vector<uint8_t>(found->data, found->data + found->size) : std::vector<uint8_t>();
    };
    read_orientation(side_data(AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX), description);

    const AVRational aspect =
        stream.sample_aspect_ratio.num > 0 ? stream.sample_aspect_ratio : first.sample_aspect_ratio;
    description.video.pixel_aspect = aspect.num > 0 && aspect.den > 0 ? av_q2d(aspect) : 0;

    const AVCodecParameters &header = *stream.codecpar;
    ColourTags &colour = description.video.colour;
    const AVColorPrimaries primaries = known_tag(first.color_primaries, AVCOL_PRI_NB);
    const AVColorTransferCharacteristic transfer = known_tag(first.color_trc, AVCOL_TRC_NB);
    colour.primaries = primaries != AVCOL_PRI_UNSPECIFIED ? primaries : known_tag(header.color_primaries, AVCOL_PRI_NB);
    colour.transfer = transfer != AVCOL_TRC_UNSPECIFIED ? transfer : known_tag(header.color_trc, AVCOL_TRC_NB);
    const AVPixFmtDescriptor &pixels = *av.av_pix_fmt_desc_get(static_cast<AVPixelFormat>(first.format));
    const bool is_rgb = (pixels.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
    // YUV without a range is converted as limited.
    if (!is_rgb && (pixels.nb_components > 2 || first.color_range != AVCOL_RANGE_UNSPECIFIED))
    {
        const AVColorSpace matrix = known_tag(first.colorspace, AVCOL_SPC_NB);
        colour.matrix = matrix != AVCOL_SPC_RGB ? matrix : AVCOL_SPC_UNSPECIFIED;
        colour.is_full_range = first.color_range == AVCOL_RANGE_JPEG;
    }
    colour.mastering_display =
        side_data(AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
    colour.light_level = side_data(AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
}

void write_codec_tags(const FFmpeg &av, const Description &description, AVCodecContext &codec)
{
    codec.sample_aspect_ratio = av.av_d2q(description.video.pixel_aspect, UINT16_MAX);
    codec.color_primaries = static_cast<AVColorPrimaries>(description.video.colour.primaries);
    codec.color_trc = static_cast<AVColorTransferCharacteristic>(description.video.colour.transfer);
}

void write_stream_tags(const FFmpeg &av, const Description &description, AVStream &stream)
{
    stream.sample_aspect_ratio = stream.codecpar->sample_aspect_ratio;
    if (description.orientation != Orientation::TopLeft)
    {
        constexpr int32_t one = 1 << 16;
        const auto [a, b, c, d] = turns.at(static_cast<size_t>(description.orientation) - 1);
        const DisplayMatrix matrix{a * one, b * one, 0, c * one, d * one, 0, 0, 0, 1 << 30};
        add_side_data(av, stream, AV_PKT_DATA_DISPLAYMATRIX, matrix.data(), sizeof(matrix));
    }
    const ColourTags &colour = description.video.colour;
    add_side_data(av, stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, colour.mastering_display.data(),
                  colour.mastering_display.size());
    add_side_data(av, stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, colour.light_level.data(), colour.light_level.size());
}
} // namespace clstat::io
