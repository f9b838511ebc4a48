#include "utils/Bytes.h"
#include "utils/FFmpeg.h"
#include "utils/FileNames.h"
#include "utils/StreamTags.h"
#include "utils/writers/FrameClock.h"
#include "utils/writers/Levels.h"
#include "utils/writers/Writers.h"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

namespace clstat::io
{
namespace
{
/** The bytes of FFmpeg's callback for writing, which are const from version 7 on. */
using WrittenBytes = std::conditional_t<(LIBAVFORMAT_VERSION_MAJOR > 60), const uint8_t, uint8_t>;

/** Matroska and AVI get FFV1, which loses nothing. MP4 and QuickTime get H.264, which plays everywhere. */
class VideoWriter final : public UnitWriter
{
public:
    VideoWriter(const std::string &path, const ArrayLayout &array)
        : UnitWriter(path, array, array.as_images().frame_values()), _av(FFmpeg::get(path)), _size(array.as_images()),
          _container(extension_of(path) == ".mkv" ? "matroska" : extension_of(path).substr(1)),
          _is_lossless(_container == "matroska" || _container == "avi"),
          _clock(_av, array.description.video.timing, _size.frames, _container == "avi"),
          _packet(FFmpeg::own(_av.av_packet_alloc(), _av.av_packet_free))
    {
        if (array.values() == 0 || std::max(_size.width, _size.height) > UINT16_MAX)
        {
            file().fail("a video's frames have from 1 to 65535 pixels a side; write this as .npy");
        }
        if (_size.channels > 4)
        {
            file().fail("a video has at most 4 channels; write this as .npy or .tif");
        }
    }

private:
    void check(int status)
    {
        if (status < 0)
        {
            const std::string logged = _complaints.take();
            file().fail(_write_error != 0
                            ? "cannot write the file: " + std::generic_category().message(_write_error)
                            : "cannot encode the video: " + (logged.empty() ? _av.explain(status) : logged));
        }
    }

    static int on_write(void *opaque, WrittenBytes *bytes, int count)
    {
        auto &writer = *static_cast<VideoWriter *>(opaque);
        if (!writer.file().descriptor().write(writer._position, bytes, static_cast<size_t>(count)))
        {
            writer._write_error = errno;
            return AVERROR(EIO);
        }
        writer._position += static_cast<uint64_t>(count);
        return count;
    }

    static int64_t on_seek(void *opaque, int64_t offset, int whence)
    {
        if (whence != SEEK_SET)
        {
            return AVERROR(ENOSYS);
        }
        static_cast<VideoWriter *>(opaque)->_position = static_cast<uint64_t>(offset);
        return offset;
    }

    /** Where each of the levels' channels goes is then known from FFmpeg's description of the format. */
    AVPixelFormat format_of(const Levels &levels) const
    {
        // With their own depth, players show values of 9 to 14 bits as bright as they were.
        static const std::map<std::pair<size_t, int>, AVPixelFormat> between{
            {{1, 9}, AV_PIX_FMT_GRAY9},   {{1, 10}, AV_PIX_FMT_GRAY10},  {{1, 12}, AV_PIX_FMT_GRAY12},
            {{3, 9}, AV_PIX_FMT_GBRP9},   {{3, 10}, AV_PIX_FMT_GBRP10},  {{3, 12}, AV_PIX_FMT_GBRP12},
            {{3, 14}, AV_PIX_FMT_GBRP14}, {{4, 10}, AV_PIX_FMT_GBRAP10}, {{4, 12}, AV_PIX_FMT_GBRAP12}};
        const auto own = between.find({levels.channels(), layout().description.video.colour.bits});
        const std::array shallow{AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_0RGB32, AV_PIX_FMT_RGB32};
        const std::array deep{AV_PIX_FMT_GRAY16, AV_PIX_FMT_GBRAP16, AV_PIX_FMT_GBRP16, AV_PIX_FMT_GBRAP16};
        if (own != between.end() && levels.bits() == 16 && !levels.is_stretched())
        {
            return own->second;
        }
        return (levels.bits() == 8 ? shallow : deep).at(levels.channels() - 1);
    }

    /** RGB goes back to the YUV that it came from, even one without a tag. Grey is luma as it is, if its range is
     * known. */
    void choose_yuv(const Levels &levels, bool is_fallback)
    {
        const ColourTags &colour = layout().description.video.colour;
        const AVColorSpace usual = colour.primaries == AVCOL_PRI_BT2020
                                       ? AVCOL_SPC_BT2020_NCL
                                       : (colour.primaries == AVCOL_PRI_BT709 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M);
        const AVColorSpace own = colour.is_full_range.has_value() ? static_cast<AVColorSpace>(colour.matrix) : usual;
        _codec->colorspace = is_fallback ? AVCOL_SPC_SMPTE170M : own;
        const bool is_full_range = !is_fallback && colour.is_full_range == true;
        _codec->color_range = is_full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        const bool is_even = _size.width % 2 == 0 && _size.height % 2 == 0;
        _codec->pix_fmt = is_even || is_fallback ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV444P;
        const bool is_limited_grey = levels.channels() < 3 && colour.is_full_range == false;
        _converter = _av.converter(_codec->width, _codec->height, format_of(levels), _codec->pix_fmt,
                                   _codec->colorspace, is_full_range || is_limited_grey);
        check(_converter ? 0 : AVERROR(EINVAL));
        _converted = _av.new_frame(_codec->width, _codec->height, _codec->pix_fmt);
    }

    void open_codec(const Levels &levels)
    {
        const AVCodec *codec = _av.avcodec_find_encoder_by_name(_is_lossless ? "ffv1" : "libx264");
        const bool is_fallback = codec == nullptr;
        codec = is_fallback && !_is_lossless ? _av.avcodec_find_encoder_by_name("mpeg4") : codec;
        check(codec == nullptr ? AVERROR_ENCODER_NOT_FOUND : 0);
        _codec = FFmpeg::own(_av.avcodec_alloc_context3(codec), _av.avcodec_free_context);
        _codec->width = static_cast<int>(_size.width);
        _codec->height = static_cast<int>(_size.height);
        _codec->opaque = &_complaints;
        _codec->framerate = _clock.rate();
        _codec->time_base = _clock.tick();
        write_codec_tags(_av, layout().description, *_codec);
        _codec->thread_count = 0;
        _codec->flags |= (_format->oformat->flags & AVFMT_GLOBALHEADER) != 0 ? AV_CODEC_FLAG_GLOBAL_HEADER : 0;
        _codec->pix_fmt = format_of(levels);
        // Some versions of FFmpeg call FFV1's 16-bit RGB experimental.
        _codec->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
        if (!_is_lossless)
        {
            choose_yuv(levels, is_fallback);
            check(is_fallback ? _av.av_opt_set(_codec.get(), "qmax", "2", 0)
                              : _av.av_opt_set(_codec->priv_data, "crf", "12", 0));
            // MP4 takes a frame's duration from the order of decoding.
            _codec->max_b_frames = _clock.is_constant() ? _codec->max_b_frames : 0;
        }
        else if (levels.channels() > 2)
        {
            _codec->colorspace = AVCOL_SPC_RGB;
            _codec->color_range = AVCOL_RANGE_JPEG;
        }
        else if (const std::optional<bool> is_full_range = layout().description.video.colour.is_full_range)
        {
            _codec->color_range = *is_full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
        }
        _frame = _av.new_frame(_codec->width, _codec->height, format_of(levels));
        _frame->sample_aspect_ratio = _codec->sample_aspect_ratio;
        check(_av.avcodec_open2(_codec.get(), codec, nullptr));
    }

    /** The first frame's levels tell the pixel format. */
    void start(const Levels &levels)
    {
        constexpr int buffer_size = 65536;
        AVFormatContext *format = nullptr;
        check(_av.avformat_alloc_output_context2(&format, nullptr, _container.c_str(), nullptr));
        _format = {format, _av.avformat_free_context};
        _bytes = _av.own(_av.avio_alloc_context(static_cast<uint8_t *>(_av.av_malloc(buffer_size)), buffer_size, 1,
                                                this, nullptr, on_write, on_seek));
        _format->pb = _bytes.get();
        _format->opaque = &_complaints;
        open_codec(levels);
        AVStream *const stream = _av.avformat_new_stream(format, nullptr);
        check(stream != nullptr ? _av.avcodec_parameters_from_context(stream->codecpar, _codec.get())
                                : AVERROR(ENOMEM));
        stream->time_base = _codec->time_base;
        stream->avg_frame_rate = _clock.is_constant() ? _clock.rate() : stream->avg_frame_rate;
        write_stream_tags(_av, layout().description, *stream);
        check(_av.avformat_write_header(format, nullptr));
    }

    void fill_frame(const Levels &levels)
    {
        check(_av.av_frame_make_writable(_frame.get()));
        const AVPixFmtDescriptor &pixels = *_av.av_pix_fmt_desc_get(static_cast<AVPixelFormat>(_frame->format));
        for (size_t component = 0; component < pixels.nb_components; ++component)
        {
            const AVComponentDescriptor &place = pixels.comp[component];
            // FFV1 lacks 16-bit grey with opacity, whose grey therefore fills all three colours.
            const size_t channel = pixels.nb_components == levels.channels() ? component : component / 3;
            for (size_t y = 0; y < _size.height; ++y)
            {
                uint8_t *value =
                    _frame->data[place.plane] + y * static_cast<size_t>(_frame->linesize[place.plane]) + place.offset;
                for (size_t x = 0; x < _size.width; ++x, value += place.step)
                {
                    const uint16_t level = levels[(y * _size.width + x) * levels.channels() + channel];
                    if (level >> place.depth != 0)
                    {
                        file().fail("the value " + std::to_string(level) + " is beyond the input's " +
                                    std::to_string(place.depth) + " bits; write this as .npy");
                    }
                    place.depth > 8 ? store(value, 0, level) : store(value, 0, static_cast<uint8_t>(level));
                }
            }
        }
    }

    /** Null brings out the frames that the encoder still holds. */
    void send(const AVFrame *frame)
    {
        check(_av.avcodec_send_frame(_codec.get(), frame));
        int status = 0;
        while ((status = _av.avcodec_receive_packet(_codec.get(), _packet.get())) == 0)
        {
            _packet->duration = _clock.duration_at(_packet->pts);
            _av.av_packet_rescale_ts(_packet.get(), _codec->time_base, _format->streams[0]->time_base);
            check(_av.av_interleaved_write_frame(_format.get(), _packet.get()));
        }
        check(status == AVERROR(EAGAIN) || status == AVERROR_EOF ? 0 : status);
    }

    void encode_unit(std::vector<uint8_t> &values) override
    {
        const Levels levels(layout(), values.data());
        if (!_format)
        {
            start(levels);
        }
        _notice = _notice ? _notice : levels.notice("a video");
        fill_frame(levels);
        if (_converter)
        {
            check(_av.av_frame_make_writable(_converted.get()));
            check(_av.sws_scale(_converter.get(), _frame->data, _frame->linesize, 0, _frame->height, _converted->data,
                                _converted->linesize));
        }
        AVFrame &frame = _converter ? *_converted : *_frame;
        frame.pts = _clock.start_of(_frames++);
        send(&frame);
    }

    std::optional<std::string> end() override
    {
        send(nullptr);
        // AVI has a chunk for each tick, which is empty while a frame stays.
        if (const int64_t last = _clock.start_of(_frames) - 1;
            _container == "avi" && last > _clock.start_of(_frames - 1))
        {
            _packet->pts = _packet->dts = last;
            check(_av.av_interleaved_write_frame(_format.get(), _packet.get()));
        }
        check(_av.av_write_trailer(_format.get()));
        check(_write_error != 0 ? AVERROR(EIO) : 0);
        note_losses();
        return _notice;
    }

    void note_losses()
    {
        const auto note = [this](bool is_lost, const std::string &text)
        {
            _notice = is_lost ? (_notice ? *_notice + ". Also, " : "") + text : _notice;
        };
        const Description &described = layout().description;
        const ColourTags &colour = described.video.colour;
        note(!_is_lossless, "this format holds only 8-bit colours, with lossy compression; .mkv is lossless");
        note(_container == "avi" &&
                 (colour.primaries != ColourTags::unspecified || colour.transfer != ColourTags::unspecified),
             "AVI has no colour tags; .mkv keeps them");
        note(described.orientation != Orientation::TopLeft &&
                 (_container == "avi" || (_container == "matroska" && !matroska_has_orientation)),
             "the frames are as they were stored, and this format cannot say how to turn them; .mp4 can");
    }

    const FFmpeg &_av;
    ImageLayout _size;
    std::string _container;
    bool _is_lossless;
    FrameClock _clock;
    Complaints _complaints;
    FFmpeg::Owned<AVPacket> _packet;
    FFmpeg::Owned<AVIOContext> _bytes;
    FFmpeg::Owned<AVFormatContext> _format;
    FFmpeg::Owned<AVCodecContext> _codec;
    FFmpeg::Owned<AVFrame> _frame;
    FFmpeg::Owned<SwsContext> _converter;
    FFmpeg::Owned<AVFrame> _converted;
    uint64_t _position{0};
    int _write_error{0};
    size_t _frames{0};
    std::optional<std::string> _notice;
};
} // namespace

std::unique_ptr<ImageWriter> create_video(const std::string &path, const ArrayLayout &layout)
{
    return std::make_unique<VideoWriter>(path, layout);
}
} // namespace clstat::io
