#include "utils/Bytes.h"
#include "utils/FFmpeg.h"
#include "utils/readers/Readers.h"
#include "utils/readers/VideoLimits.h"
#include "utils/Words.h"

#include <array>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace clstat::io
{
namespace
{
// Those that hold their own frames. Playlists, scripts and the like name other files, or hosts.
constexpr const char *containers = "mov,matroska,avi,yuv4mpegpipe,flv,ogg,ivf,nut,asf,mxf,mpeg,mpegts,mpegvideo,h264,"
                                   "hevc,gif,bmp_pipe,webp_pipe";

[[noreturn]] void refuse_claim(const InputFile &file)
{
    file.fail("the file is truncated or damaged: its header claims more pixels than its bytes can hold");
}

/** One pass over the packets of a file's main video stream. FFmpeg gets its bytes, and can open nothing itself. */
class Demuxer
{
public:
    /** Decodes a few frames to learn their format, if they have at most @p most_pixels. */
    Demuxer(const InputFile &file, int64_t most_pixels) : Demuxer(file)
    {
        std::vector<AVDictionary *> options(_format->nb_streams);
        for (AVDictionary *&of_stream : options)
        {
            _av.av_dict_set_int(&of_stream, "max_pixels", most_pixels, 0);
        }
        const int status = _av.avformat_find_stream_info(_format.get(), options.empty() ? nullptr : options.data());
        for (AVDictionary *&of_stream : options)
        {
            _av.av_dict_free(&of_stream);
        }
        check(status);
        _index = _av.av_find_best_stream(_format.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
        if (_index < 0)
        {
            _file.fail("the file holds no video");
        }
    }

    /** The most pixels that a frame can have, by the packets up to each video's first key frame. Decodes nothing. */
    static int64_t most_pixels_of(const InputFile &file)
    {
        const Demuxer demuxer(file);
        const FFmpeg &av = demuxer._av;
        const AVFormatContext &format = *demuxer._format;
        AVPacket &packet = *demuxer._packet;
        const auto is_video = [](const AVStream *stream)
        {
            return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
        };
        int64_t most = most_pixels_in(packet, AV_CODEC_ID_NONE);
        std::set<int> started;
        while ((started.empty() || std::count_if(format.streams, format.streams + format.nb_streams, is_video) >
                                       static_cast<ptrdiff_t>(started.size())) &&
               av.av_read_frame(demuxer._format.get(), &packet) >= 0)
        {
            if (const AVStream *stream = format.streams[packet.stream_index]; is_video(stream))
            {
                most = std::max(most, most_pixels_in(packet, stream->codecpar->codec_id));
                if ((packet.flags & AV_PKT_FLAG_KEY) != 0)
                {
                    started.insert(packet.stream_index);
                }
            }
            av.av_packet_unref(&packet);
        }
        // Where streams appear only with their packets, the decoders that probe them take no options.
        for (unsigned int i = 0; i < format.nb_streams; ++i)
        {
            const AVCodecParserContext *parser = av.av_stream_get_parser(format.streams[i]);
            if (parser != nullptr && int64_t{parser->width} * parser->height > most)
            {
                refuse_claim(file);
            }
        }
        return most;
    }

    AVStream &stream() const
    {
        return *_format->streams[_index];
    }

    bool is(const std::string &container) const
    {
        return split(_format->iformat->name, ',')[0] == container;
    }

    double frame_rate() const
    {
        const AVRational rate = _av.av_guess_frame_rate(_format.get(), &stream(), nullptr);
        return rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 0;
    }

    /** Null at the end. */
    const AVPacket *next()
    {
        do
        {
            _av.av_packet_unref(_packet.get());
            const int status = _av.av_read_frame(_format.get(), _packet.get());
            if (status == AVERROR_EOF)
            {
                return nullptr;
            }
            check(status);
        } while (_packet->stream_index != _index || _packet->size == 0);
        return _packet.get();
    }

private:
    explicit Demuxer(const InputFile &file)
        : _av(FFmpeg::get(file.name())), _file(file), _cursor(file),
          _packet(FFmpeg::own(_av.av_packet_alloc(), _av.av_packet_free))
    {
        constexpr int buffer_size = 65536;
        FFmpeg::take_logged_error();
        _bytes = _av.own(_av.avio_alloc_context(static_cast<uint8_t *>(_av.av_malloc(buffer_size)), buffer_size, 0,
                                                &_cursor, on_read, nullptr, on_seek));
        _format = FFmpeg::own(_av.avformat_alloc_context(), _av.avformat_close_input);
        _format->pb = _bytes.get();
        _format->io_open = [](AVFormatContext *, AVIOContext **, const char *, int, AVDictionary **)
        {
            return AVERROR(EPERM);
        };
        check(_av.av_opt_set(_format.get(), "format_whitelist", containers, 0));
        check(_av.av_opt_set(_format.get(), "protocol_whitelist", "none", 0));
        // A failure frees the context.
        AVFormatContext *format = _format.release();
        const int opened = _av.avformat_open_input(&format, "", nullptr, nullptr);
        _format.reset(format);
        check(opened);
    }

    void check(int status) const
    {
        if (status < 0)
        {
            const std::string logged = FFmpeg::take_logged_error();
            _file.fail("cannot read the video: the file is truncated or damaged (" +
                       (logged.empty() ? _av.explain(status) : logged) + ")");
        }
    }

    static int on_read(void *cursor, uint8_t *destination, int count)
    {
        const auto read =
            static_cast<int>(static_cast<InputCursor *>(cursor)->read(destination, static_cast<size_t>(count)));
        return read > 0 ? read : (read == 0 ? AVERROR_EOF : AVERROR(EIO));
    }

    static int64_t on_seek(void *opaque, int64_t offset, int whence)
    {
        auto &cursor = *static_cast<InputCursor *>(opaque);
        return (whence & AVSEEK_SIZE) != 0 ? static_cast<int64_t>(cursor.size())
                                           : cursor.seek(offset, whence & ~AVSEEK_FORCE);
    }

    const FFmpeg &_av;
    const InputFile &_file;
    InputCursor _cursor;
    FFmpeg::Owned<AVPacket> _packet;
    FFmpeg::Owned<AVIOContext> _bytes;
    FFmpeg::Owned<AVFormatContext> _format;
    int _index{0};
};

/** One pass over the frames. */
class Decoder
{
public:
    Decoder(const InputFile &file, int64_t most_pixels)
        : _av(FFmpeg::get(file.name())), _file(file), _demuxer(file, most_pixels),
          _frame(FFmpeg::own(_av.av_frame_alloc(), _av.av_frame_free))
    {
        const AVCodecParameters &stream = *_demuxer.stream().codecpar;
        const AVCodec *const codec = _av.avcodec_find_decoder(stream.codec_id);
        if (codec == nullptr)
        {
            _file.fail(std::string("the video's codec is ") + _av.avcodec_get_name(stream.codec_id) +
                       ", which this FFmpeg lacks");
        }
        _codec = FFmpeg::own(_av.avcodec_alloc_context3(codec), _av.avcodec_free_context);
        check(_av.avcodec_parameters_to_context(_codec.get(), &stream));
        _codec->thread_count = 0;
        _codec->max_pixels = most_pixels;
        _codec->err_recognition = AV_EF_CRCCHECK | AV_EF_EXPLODE;
        check(_av.avcodec_open2(_codec.get(), codec, nullptr));
    }

    /** How many frames next() has given. */
    size_t count() const
    {
        return _count;
    }

    const AVFrame &latest() const
    {
        return *_frame;
    }

    /** False at the end. */
    bool next()
    {
        int status = 0;
        while ((status = _av.avcodec_receive_frame(_codec.get(), _frame.get())) == AVERROR(EAGAIN))
        {
            const AVPacket *const packet = _demuxer.next();
            // A stream that was cut out of another starts with packets that refer to what is gone.
            _has_started = _has_started || packet == nullptr || (packet->flags & AV_PKT_FLAG_KEY) != 0;
            check(_has_started ? _av.avcodec_send_packet(_codec.get(), packet) : 0);
        }
        if (status == AVERROR_EOF)
        {
            return false;
        }
        // The decoder would hide the damage with pixels of its own.
        const bool is_made_up = _frame->decode_error_flags != 0 || (_frame->flags & AV_FRAME_FLAG_CORRUPT) != 0;
        check(is_made_up ? AVERROR_INVALIDDATA : status);
        ++_count;
        return true;
    }

private:
    void check(int status) const
    {
        if (status < 0)
        {
            _file.fail("cannot decode the video near frame " + std::to_string(_count) +
                       ": the file is truncated or damaged (" + _av.explain(status) + ")");
        }
    }

    const FFmpeg &_av;
    const InputFile &_file;
    Demuxer _demuxer;
    FFmpeg::Owned<AVFrame> _frame;
    FFmpeg::Owned<AVCodecContext> _codec;
    bool _has_started{false};
    size_t _count{0};
};

class VideoReader final : public ImageReader
{
public:
    explicit VideoReader(InputFile input)
        : ImageReader(std::move(input)), _av(FFmpeg::get(name())), _most_pixels(Demuxer::most_pixels_of(file()))
    {
        Demuxer demuxer(file(), _most_pixels);
        const AVCodecParameters &stream = *demuxer.stream().codecpar;
        check_index(demuxer);
        const AVPixFmtDescriptor *const pixels = _av.av_pix_fmt_desc_get(static_cast<AVPixelFormat>(stream.format));
        if (int64_t{stream.width} * stream.height > _most_pixels)
        {
            refuse_claim(file());
        }
        if (pixels == nullptr || stream.width <= 0 || stream.height <= 0)
        {
            if (FFmpeg::take_logged_error().find(FFmpeg::too_many_pixels) != std::string::npos)
            {
                refuse_claim(file());
            }
            file().fail(std::string("cannot decode the video: its ") + _av.avcodec_get_name(stream.codec_id) +
                        " is truncated or damaged, or beyond this FFmpeg");
        }
        ImageLayout layout{static_cast<size_t>(stream.width), static_cast<size_t>(stream.height)};
        choose_pixels(*pixels, static_cast<AVPixelFormat>(stream.format), layout);
        check_unit("a frame",
                   saturating_product({layout.width, layout.height, layout.channels, layout.sample_type.bytes}));
        _frame_rate = demuxer.frame_rate();
        layout.frames = count_frames(demuxer);
        if (layout.frames == 0)
        {
            file().fail("the video has no frame; it may be truncated");
        }
        set_layout(layout);
    }

    Description description() const override
    {
        Description described;
        described.video.timing.frame_rate = _frame_rate;
        return described;
    }

private:
    /** Grey keeps its stored values. All else becomes RGB, of 16 bits if it has more than 8. */
    void choose_pixels(const AVPixFmtDescriptor &pixels, AVPixelFormat stored, ImageLayout &layout)
    {
        const AVComponentDescriptor &first = pixels.comp[0];
        const bool is_deep = first.depth > 8;
        const bool is_colour = pixels.nb_components > 2 || (pixels.flags & AV_PIX_FMT_FLAG_PAL) != 0;
        layout.has_alpha = (pixels.flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) == AV_PIX_FMT_FLAG_ALPHA;
        layout.channels = (is_colour ? 3 : 1) + (layout.has_alpha ? 1 : 0);
        layout.sample_type.bytes = is_deep ? 2 : 1;
        const std::array shallow{AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA};
        const std::array deep{AV_PIX_FMT_GRAY16, AV_PIX_FMT_YA16, AV_PIX_FMT_RGB48, AV_PIX_FMT_RGBA64};
        _delivered = (is_deep ? deep : shallow).at(layout.channels - 1);
        if (layout.channels == 1 && first.step == 2 &&
            ((pixels.flags & AV_PIX_FMT_FLAG_BE) == 0) == host_is_little_endian)
        {
            _delivered = stored;
        }
    }

    /** Demuxers take the end of a file for the end of its video, whatever its header promised. */
    void check_index(const Demuxer &demuxer) const
    {
        for (int i = 0, count = _av.avformat_index_get_entries_count(&demuxer.stream()); demuxer.is("mov") && i < count;
             ++i)
        {
            const AVIndexEntry &entry = *_av.avformat_index_get_entry(&demuxer.stream(), i);
            file().require(static_cast<uint64_t>(entry.pos), static_cast<uint64_t>(entry.size));
        }
        if (demuxer.is("avi"))
        {
            uint32_t size = 0;
            file().read(4, &size, sizeof(size));
            // A writer that could not go back leaves the greatest number.
            file().require(8, size == UINT32_MAX ? 0 : (host_is_little_endian ? size : __builtin_bswap32(size)));
        }
    }

    /** Counting packets is quick. Where some may give no frame, or half of one, all are decoded instead. */
    size_t count_frames(Demuxer &demuxer) const
    {
        static const std::set regular{AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_VP9, AV_CODEC_ID_AV1,
                                      AV_CODEC_ID_FFV1};
        const AVCodecParameters &stream = *demuxer.stream().codecpar;
        const AVCodecDescriptor *const codec = _av.avcodec_descriptor_get(stream.codec_id);
        const bool is_intra = codec != nullptr && (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
        bool is_regular = regular.count(stream.codec_id) != 0 && stream.field_order <= AV_FIELD_PROGRESSIVE;
        size_t packets = 0;
        std::optional<int64_t> first_time;
        int64_t end = 0;
        while (const AVPacket *const packet = demuxer.next())
        {
            is_regular = is_regular && packet->pts != AV_NOPTS_VALUE &&
                         (first_time ? packet->pts >= *first_time : (packet->flags & AV_PKT_FLAG_KEY) != 0);
            first_time = first_time.value_or(packet->pts);
            packets += (packet->flags & AV_PKT_FLAG_DISCARD) == 0 ? 1 : 0;
            end = packet->pos + packet->size;
        }
        if ((demuxer.is("matroska") && FFmpeg::take_logged_error().find("ended prematurely") != std::string::npos) ||
            (demuxer.is("yuv4mpegpipe") && static_cast<uint64_t>(end) != file().size()))
        {
            file().fail("the file is truncated: it ends after " + counted(packets, "frame"));
        }
        if (is_intra || is_regular)
        {
            return packets;
        }
        Decoder decoder(file(), _most_pixels);
        while (decoder.next())
        {
        }
        return decoder.count();
    }

    const AVFrame &advance_to(size_t frame)
    {
        // It is put back only if all goes well.
        std::unique_ptr<Decoder> decoder = std::move(_decoder);
        if (!decoder || decoder->count() > frame + 1)
        {
            decoder = std::make_unique<Decoder>(file(), _most_pixels);
        }
        while (decoder->count() <= frame)
        {
            if (!decoder->next())
            {
                file().fail("the file is truncated or damaged: only " + std::to_string(decoder->count()) + " of its " +
                            counted(layout().frames, "frame") + " can be decoded");
            }
        }
        _decoder = std::move(decoder);
        return _decoder->latest();
    }

    void convert(const AVFrame &frame, uint8_t *const *planes, const int *strides)
    {
        const auto stored = static_cast<AVPixelFormat>(frame.format);
        const bool is_full_range = frame.color_range == AVCOL_RANGE_JPEG;
        if (const auto source = std::tuple(stored, frame.colorspace, is_full_range);
            !_converter || _converts_from != source)
        {
            _converter = _av.converter(frame.width, frame.height, stored, _delivered, frame.colorspace, is_full_range);
            _converts_from = source;
        }
        if (!_converter ||
            _av.sws_scale(_converter.get(), frame.data, frame.linesize, 0, frame.height, planes, strides) < 0)
        {
            file().fail(std::string("cannot convert the video's pixels from ") + _av.av_pix_fmt_desc_get(stored)->name);
        }
    }

    /** libswscale wants aligned rows with room after them, so the pixels go to a frame of FFmpeg's own. */
    const AVFrame &converted(const AVFrame &frame)
    {
        if (frame.format == _delivered)
        {
            return frame;
        }
        if (!_converted)
        {
            auto own = FFmpeg::own(_av.av_frame_alloc(), _av.av_frame_free);
            std::tie(own->width, own->height, own->format) = std::tuple(frame.width, frame.height, _delivered);
            _converted = _av.av_frame_get_buffer(own.get(), 0) == 0 ? std::move(own) : throw std::bad_alloc();
        }
        convert(frame, _converted->data, _converted->linesize);
        return *_converted;
    }

    /** Most video can skip that copy: its rows are whole vectors of the converter's, which then writes no further. */
    bool converts_in_place(const AVFrame &frame, Span rows, const uint8_t *destination) const
    {
        return frame.format == AV_PIX_FMT_YUV420P && _delivered == AV_PIX_FMT_RGB24 && rows.count == layout().height &&
               frame.width % 32 == 0 && frame.height % 2 == 0 && reinterpret_cast<uintptr_t>(destination) % 32 == 0;
    }

    void decode(size_t frame, Span rows, uint8_t *destination) override
    {
        const size_t row_bytes = layout().row_bytes();
        if (_shown_frame != frame)
        {
            _shown_frame.reset();
            const AVFrame &decoded = advance_to(frame);
            if (static_cast<size_t>(decoded.width) != layout().width ||
                static_cast<size_t>(decoded.height) != layout().height)
            {
                file().fail("frame " + std::to_string(frame) + " is " + size_text(decoded.width, decoded.height) +
                            " but the video is " + size_text(layout().width, layout().height) +
                            "; all frames must have one size");
            }
            if (converts_in_place(decoded, rows, destination))
            {
                convert(decoded, std::array<uint8_t *, 4>{destination}.data(),
                        std::array<int, 4>{static_cast<int>(row_bytes)}.data());
                return;
            }
            _shown = &converted(decoded);
            _shown_frame = frame;
        }
        for (size_t y = rows.first; y < rows.end(); ++y)
        {
            destination =
                std::copy_n(_shown->data[0] + static_cast<ptrdiff_t>(y) * _shown->linesize[0], row_bytes, destination);
        }
    }

    const FFmpeg &_av;
    int64_t _most_pixels;
    double _frame_rate{0};
    AVPixelFormat _delivered{AV_PIX_FMT_RGB24};
    std::unique_ptr<Decoder> _decoder;
    std::tuple<AVPixelFormat, AVColorSpace, bool> _converts_from{};
    FFmpeg::Owned<SwsContext> _converter;
    FFmpeg::Owned<AVFrame> _converted;
    /** The pixels of that frame, as they are delivered. */
    const AVFrame *_shown{nullptr};
    std::optional<size_t> _shown_frame;
};
} // namespace

std::unique_ptr<ImageReader> open_video(InputFile file, const ReadOptions & /*options*/)
{
    return std::make_unique<VideoReader>(std::move(file));
}
} // namespace clstat::io
