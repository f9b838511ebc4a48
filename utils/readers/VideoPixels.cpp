#include "utils/readers/VideoPixels.h"

#include "utils/Bytes.h"
#include "utils/readers/CodecHeaders.h"
#include "utils/readers/Fields.h"
#include "utils/StreamTags.h"

#include <algorithm>
#include <vector>

namespace clstat::io
{
namespace
{
constexpr size_t palette_size = 256;

bool has(const AVPixFmtDescriptor &pixels, uint64_t flag)
{
    return (pixels.flags & flag) != 0;
}

const uint8_t *row_of(const AVFrame &frame, size_t y)
{
    return frame.data[0] + static_cast<ptrdiff_t>(y) * frame.linesize[0];
}

void copy_rows(const AVFrame &frame, Span rows, size_t row_bytes, uint8_t *destination)
{
    for (size_t y = rows.first; y < rows.end(); ++y)
    {
        destination = std::copy_n(row_of(frame, y), row_bytes, destination);
    }
}

/** Red, green, blue and opacity, of a palette's entry. */
std::array<uint8_t, 4> colour_at(const uint8_t *colours, size_t index)
{
    const auto argb = load<uint32_t>(colours, index);
    return {static_cast<uint8_t>(argb >> 16U), static_cast<uint8_t>(argb >> 8U), static_cast<uint8_t>(argb),
            static_cast<uint8_t>(argb >> 24U)};
}

/** Whether the decoder gives opacity to a palette's colours, even if the file has none. */
bool adds_opacity(const VideoDecoder &decoder)
{
    constexpr size_t colour_type = 17;
    const AVCodecParameters &stream = *decoder.stream().codecpar;
    return stream.codec_id == AV_CODEC_ID_GIF ||
           (stream.codec_id == AV_CODEC_ID_APNG && big_endian(extradata_of(stream), colour_type, 1) == 3);
}

bool shows_through(const AVFrame &frame)
{
    const bool has_palette = frame.format == AV_PIX_FMT_PAL8;
    const size_t opacity = frame.format == AV_PIX_FMT_ARGB ? 0 : 3;
    for (size_t y = 0; y < static_cast<size_t>(frame.height); ++y)
    {
        const uint8_t *const row = row_of(frame, y);
        for (size_t x = 0; x < static_cast<size_t>(frame.width); ++x)
        {
            if ((has_palette ? colour_at(frame.data[1], row[x])[3] : row[4 * x + opacity]) != UINT8_MAX)
            {
                return true;
            }
        }
    }
    return false;
}

bool has_coloured_palette(const AVFrame &frame)
{
    for (size_t i = 0; i < palette_size; ++i)
    {
        if (const auto colour = colour_at(frame.data[1], i); colour[0] != colour[1] || colour[0] != colour[2])
        {
            return true;
        }
    }
    return false;
}

/** Whether values of fewer bits than the pixel format's are at its top, and not at its bottom. */
bool moves_values_up(const AVCodecContext &codec, const AVPixFmtDescriptor &pixels)
{
    switch (codec.codec_id)
    {
        case AV_CODEC_ID_FFV1:
            return true;
        case AV_CODEC_ID_JPEG2000:
            return codec.pix_fmt != AV_PIX_FMT_YA16;
        case AV_CODEC_ID_JPEGLS:
        case AV_CODEC_ID_MJPEG:
            return pixels.nb_components == 1 || has(pixels, AV_PIX_FMT_FLAG_PLANAR);
        default:
            return false;
    }
}

/** Whether a row is the delivered one, byte for byte. */
bool is_dense(const AVPixFmtDescriptor &pixels, const ImageLayout &layout)
{
    const size_t bytes = layout.sample_type.bytes;
    bool dense = bytes == 1 || has(pixels, AV_PIX_FMT_FLAG_BE) != host_is_little_endian;
    for (size_t c = 0; c < layout.channels; ++c)
    {
        const AVComponentDescriptor &place = pixels.comp[c];
        dense = dense && place.plane == 0 && place.shift == 0 && static_cast<size_t>(place.offset) == c * bytes &&
                static_cast<size_t>(place.step) == layout.channels * bytes;
    }
    return dense;
}

template <typename T>
void scatter(const std::vector<uint32_t> &line, int shift, uint32_t zero, size_t step, uint8_t *destination)
{
    for (size_t x = 0; x < line.size(); ++x)
    {
        store(destination, x * step, static_cast<T>((line[x] >> shift) - zero));
    }
}
} // namespace

void ChannelUse::include(const VideoDecoder &decoder)
{
    const AVFrame &frame = decoder.latest();
    const bool has_palette = frame.format == AV_PIX_FMT_PAL8;
    // Only these have transparent entries. The others store grey through a palette, for want of another way.
    if (adds_opacity(decoder) || (has_palette && decoder.codec().codec_id == AV_CODEC_ID_PNG))
    {
        has_colour = true;
        has_alpha = has_alpha || shows_through(frame);
        is_open = !has_alpha;
        return;
    }
    has_colour = has_colour || !has_palette || has_coloured_palette(frame);
    is_open = !has_colour;
}

VideoPixels::VideoPixels(const InputFile &file, const VideoDecoder &decoder, ChannelUse use, bool as_indices)
    : _av(FFmpeg::get(file.name())), _file(file), _use(use), _as_indices(as_indices),
      _format_name(_av.av_pix_fmt_desc_get(static_cast<AVPixelFormat>(decoder.latest().format))->name),
      _first(plan_for(decoder))
{
}

VideoPixels::Plan VideoPixels::plan_for(const VideoDecoder &decoder) const
{
    const AVFrame &frame = decoder.latest();
    const AVCodecContext &codec = decoder.codec();
    Plan plan;
    ImageLayout &layout = plan.layout;
    layout.width = static_cast<size_t>(frame.width);
    layout.height = static_cast<size_t>(frame.height);
    plan.pixels = _av.av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
    if (has(*plan.pixels, AV_PIX_FMT_FLAG_BAYER))
    {
        const AVPixelFormat deep = has(*plan.pixels, AV_PIX_FMT_FLAG_BE) ? AV_PIX_FMT_GRAY16BE : AV_PIX_FMT_GRAY16LE;
        plan.pixels = _av.av_pix_fmt_desc_get(plan.pixels->comp[0].step == 1 ? AV_PIX_FMT_GRAY8 : deep);
    }
    const AVPixFmtDescriptor &pixels = *plan.pixels;
    const int depth = pixels.comp[0].depth;
    if (has(pixels, AV_PIX_FMT_FLAG_PAL) || (pixels.nb_components == 1 && depth == 1))
    {
        plan.route = Route::Palette;
        layout.has_alpha = _use.has_alpha && !_as_indices;
        layout.channels = depth == 1 || _as_indices || !_use.has_colour ? 1 : (layout.has_alpha ? 4 : 3);
        return plan;
    }
    const bool is_float = has(pixels, AV_PIX_FMT_FLAG_FLOAT);
    if (codec.codec_id == AV_CODEC_ID_EXR && !is_float)
    {
        _file.fail("this EXR holds 32-bit integers, of which FFmpeg keeps only the upper halves; save it with floats");
    }
    // open_gif() has put the indices into each colour.
    const bool is_index = _as_indices && codec.codec_id == AV_CODEC_ID_GIF;
    const bool is_grey = pixels.nb_components < 3 || is_index || is_monochrome_h264(*decoder.stream().codecpar);
    layout.has_alpha = has(pixels, AV_PIX_FMT_FLAG_ALPHA) && (!adds_opacity(decoder) || (_use.has_alpha && !is_index));
    layout.channels = (is_grey ? 1 : 3) + (layout.has_alpha ? 1 : 0);
    layout.sample_type.bytes = depth > 16 ? 4 : (depth > 8 ? 2 : 1);
    layout.sample_type.kind = is_float ? SampleType::Kind::Float : SampleType::Kind::Unsigned;

    const int raw_bits = codec.bits_per_raw_sample;
    plan.bits = moves_values_up(codec, pixels) && raw_bits > 0 ? std::min(raw_bits, depth) : depth;
    plan.shift = depth - plan.bits;
    const bool is_rgb = has(pixels, AV_PIX_FMT_FLAG_RGB);
    if (is_grey || (is_rgb && (depth > 8 || plan.shift > 0 || is_dense(pixels, layout))))
    {
        layout.sample_type.kind = decoder.raises_values() ? SampleType::Kind::Signed : layout.sample_type.kind;
        return plan;
    }
    plan.route = Route::Converted;
    plan.bits = depth > 8 ? 16 : 8;
    return plan;
}

const ImageLayout &VideoPixels::layout() const
{
    return _first.layout;
}

int VideoPixels::bits() const
{
    return _first.bits > 8 && _first.bits < 16 ? _first.bits : 0;
}

std::optional<std::string> VideoPixels::mosaic() const
{
    const std::string prefix = "bayer_";
    return _format_name.rfind(prefix, 0) == 0 ? std::optional(_format_name.substr(prefix.size(), 4)) : std::nullopt;
}

void VideoPixels::deliver(const VideoDecoder &decoder, Span rows, uint8_t *destination)
{
    const Plan plan = plan_for(decoder);
    const auto describe = [](const Plan &of)
    {
        return of.layout.describe() + (of.bits % 8 != 0 ? " (" + std::to_string(of.bits) + " bits)" : "");
    };
    if (describe(plan) != describe(_first))
    {
        _file.fail("frame " + std::to_string(decoder.count() - 1) + " is " + describe(plan) + " but the video is " +
                   describe(_first) + "; all frames must have one size and type");
    }
    switch (plan.route)
    {
        case Route::Stored:
            copy_stored(plan, decoder.latest(), rows, destination);
            break;
        case Route::Palette:
            look_up(plan, decoder.latest(), rows, destination);
            break;
        case Route::Converted:
            convert(decoder, rows, destination);
            break;
    }
}

void VideoPixels::copy_stored(const Plan &plan, const AVFrame &frame, Span rows, uint8_t *destination) const
{
    const ImageLayout &layout = plan.layout;
    const size_t bytes = layout.sample_type.bytes;
    const size_t row_bytes = layout.width * layout.channels * bytes;
    const uint32_t zero = layout.sample_type.kind == SampleType::Kind::Signed ? 1U << (plan.bits - 1) : 0;
    if (plan.shift == 0 && zero == 0 && is_dense(*plan.pixels, layout))
    {
        copy_rows(frame, rows, row_bytes, destination);
        return;
    }
    const auto put = bytes == 1 ? scatter<uint8_t> : (bytes == 2 ? scatter<uint16_t> : scatter<uint32_t>);
    std::array<const uint8_t *, 4> planes{frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
    std::vector<uint32_t> line(layout.width);
    for (size_t y = rows.first; y < rows.end(); ++y, destination += row_bytes)
    {
        for (size_t c = 0; c < layout.channels; ++c)
        {
            _av.av_read_image_line2(line.data(), planes.data(), frame.linesize, plan.pixels, 0, static_cast<int>(y),
                                    static_cast<int>(c), frame.width, 0, sizeof(uint32_t));
            put(line, plan.shift, zero, layout.channels, destination + c * bytes);
        }
    }
}

void VideoPixels::look_up(const Plan &plan, const AVFrame &frame, Span rows, uint8_t *destination) const
{
    std::array<std::array<uint8_t, 4>, palette_size> palette{};
    const bool is_bitmap = frame.format != AV_PIX_FMT_PAL8;
    if (is_bitmap)
    {
        palette[frame.format == AV_PIX_FMT_MONOWHITE ? 0 : 1][0] = _as_indices ? 1 : UINT8_MAX;
    }
    for (size_t i = 0; !is_bitmap && i < palette_size; ++i)
    {
        palette[i] = _as_indices ? std::array<uint8_t, 4>{static_cast<uint8_t>(i)} : colour_at(frame.data[1], i);
    }
    for (size_t y = rows.first; y < rows.end(); ++y)
    {
        const uint8_t *const row = row_of(frame, y);
        for (size_t x = 0; x < plan.layout.width; ++x)
        {
            const size_t index = is_bitmap ? (row[x / 8] >> (7 - x % 8) & 1) : row[x];
            for (size_t c = 0; c < plan.layout.channels; ++c)
            {
                *destination++ = palette[index][c];
            }
        }
    }
}

void VideoPixels::convert(const VideoDecoder &decoder, Span rows, uint8_t *destination)
{
    const AVFrame &frame = decoder.latest();
    const ImageLayout &layout = _first.layout;
    const AVPixelFormat to = layout.sample_type.bytes == 1 ? (layout.has_alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24)
                                                           : (layout.has_alpha ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGB48);
    const size_t row_bytes = layout.width * layout.channels * layout.sample_type.bytes;
    // Most video can skip a copy: its rows are whole vectors of the converter's, which then writes no further.
    if (frame.format == AV_PIX_FMT_YUV420P && rows.count == layout.height && frame.width % 32 == 0 &&
        frame.height % 2 == 0 && reinterpret_cast<uintptr_t>(destination) % 32 == 0)
    {
        run_converter(frame, to, std::array<uint8_t *, 4>{destination}.data(),
                      std::array<int, 4>{static_cast<int>(row_bytes)}.data());
        return;
    }
    if (_converted_count != decoder.count())
    {
        _converted_count = 0;
        _converted = _converted ? std::move(_converted) : _av.new_frame(frame.width, frame.height, to);
        run_converter(frame, to, _converted->data, _converted->linesize);
        _converted_count = decoder.count();
    }
    copy_rows(*_converted, rows, row_bytes, destination);
}

void VideoPixels::run_converter(const AVFrame &frame, AVPixelFormat to, uint8_t *const *planes, const int *strides)
{
    const auto stored = static_cast<AVPixelFormat>(frame.format);
    const bool is_full_range = frame.color_range == AVCOL_RANGE_JPEG;
    const AVColorSpace matrix = known_tag(frame.colorspace, AVCOL_SPC_NB);
    if (const auto source = std::tuple(frame.format, matrix, is_full_range); !_converter || _converts_from != source)
    {
        _converter = _av.converter(frame.width, frame.height, stored, to, matrix, is_full_range);
        _converts_from = source;
    }
    if (!_converter ||
        _av.sws_scale(_converter.get(), frame.data, frame.linesize, 0, frame.height, planes, strides) < 0)
    {
        _file.fail(std::string("cannot convert the video's pixels from ") + _av.av_pix_fmt_desc_get(stored)->name);
    }
}
} // namespace clstat::io
