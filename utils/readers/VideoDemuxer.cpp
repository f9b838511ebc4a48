#include "utils/readers/VideoDemuxer.h"

#include "utils/readers/Fields.h"
#include "utils/readers/VideoLimits.h"
#include "utils/Words.h"

#include <algorithm>
#include <iterator>
#include <set>

namespace clstat::io
{
namespace
{
// Those that hold their own frames. Playlists, scripts and the like name other files, or hosts.
constexpr const char *containers =
    "mov,matroska,avi,yuv4mpegpipe,flv,ogg,ivf,nut,asf,mxf,mpeg,mpegts,mpegvideo,m4v,h264,hevc,dv,ser,gif,apng,"
    "image2pipe,bmp_pipe,dds_pipe,dpx_pipe,exr_pipe,j2k_pipe,pcx_pipe,psd_pipe,qoi_pipe,sgi_pipe,sunrast_pipe,xwd_pipe";

bool is_video(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
}

int on_read(void *cursor, uint8_t *destination, int count)
{
    const auto read =
        static_cast<int>(static_cast<InputCursor *>(cursor)->read(destination, static_cast<size_t>(count)));
    return read > 0 ? read : (read == 0 ? AVERROR_EOF : AVERROR(EIO));
}

int64_t on_seek(void *opaque, int64_t offset, int whence)
{
    auto &cursor = *static_cast<InputCursor *>(opaque);
    return (whence & AVSEEK_SIZE) != 0 ? static_cast<int64_t>(cursor.size())
                                       : cursor.seek(offset, whence & ~AVSEEK_FORCE);
}
} // namespace

void VideoSource::refuse_claim() const
{
    file.fail("the file is truncated or damaged: its header claims more pixels than its bytes can hold");
}

VideoDemuxer::VideoDemuxer(const VideoSource &source)
    : _av(FFmpeg::get(source.file.name())), _source(source), _cursor(source.file),
      _complaints([this](int level, std::string_view message) { return tells_of_damage(level, message); }),
      _packet(FFmpeg::own(_av.av_packet_alloc(), _av.av_packet_free))
{
    constexpr int buffer_size = 65536;
    _bytes = _av.own(_av.avio_alloc_context(static_cast<uint8_t *>(_av.av_malloc(buffer_size)), buffer_size, 0,
                                            &_cursor, on_read, nullptr, on_seek));
    _format = FFmpeg::own(_av.avformat_alloc_context(), _av.avformat_close_input);
    _format->pb = _bytes.get();
    _format->opaque = &_complaints;
    _format->video_codec_id = source.codec;
    _format->io_open = [](AVFormatContext *, AVIOContext **, const char *, int, AVDictionary **)
    {
        return AVERROR(EPERM);
    };
    check(_av.av_opt_set(_format.get(), "format_whitelist", containers, 0));
    check(_av.av_opt_set(_format.get(), "protocol_whitelist", "none", 0));
    // A failure frees the context.
    AVFormatContext *format = _format.release();
    const int opened = _av.avformat_open_input(
        &format, "", source.codec != AV_CODEC_ID_NONE ? _av.av_find_input_format("image2pipe") : nullptr, nullptr);
    _format.reset(format);
    check(opened);
    // What a header survives is a flaw in its tags or its index.
    _complaints.take();
}

VideoDemuxer::VideoDemuxer(const VideoSource &source, int stream) : VideoDemuxer(source)
{
    _index = stream;
    _corrupt_packet = "Packet corrupt (stream = " + std::to_string(stream) + ",";
    probe();
    if (static_cast<unsigned int>(stream) >= _format->nb_streams)
    {
        source.file.fail("it has changed since it was first read");
    }
    std::for_each(_format->streams, _format->streams + _format->nb_streams,
                  [stream](AVStream *other)
                  { other->discard = other->index == stream ? other->discard : AVDISCARD_ALL; });
}

int64_t VideoDemuxer::most_pixels_of(const VideoSource &source)
{
    const VideoDemuxer demuxer(source);
    const FFmpeg &av = demuxer._av;
    const AVFormatContext &format = *demuxer._format;
    AVPacket &packet = *demuxer._packet;
    int64_t most = pixels_always_allowed;
    std::set<int> started;
    while ((started.empty() || std::count_if(format.streams, format.streams + format.nb_streams, is_video) >
                                   static_cast<ptrdiff_t>(started.size())) &&
           av.av_read_frame(demuxer._format.get(), &packet) >= 0)
    {
        if (const AVStream *stream = format.streams[packet.stream_index]; is_video(stream))
        {
            most = std::max(most, most_pixels_in(packet, *stream->codecpar));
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
        const AVCodecParameters &stream = *format.streams[i]->codecpar;
        if ((parser != nullptr && int64_t{parser->width} * parser->height > most) ||
            (started.count(static_cast<int>(i)) != 0 && int64_t{stream.width} * stream.height > most))
        {
            source.refuse_claim();
        }
    }
    return most;
}

void VideoDemuxer::probe()
{
    // These say all in their headers, and could not be asked for a packet again once they have met their end.
    if (holds_stills() || is("gif") || is("apng"))
    {
        return;
    }
    std::vector<AVDictionary *> options(_format->nb_streams);
    for (AVDictionary *&of_stream : options)
    {
        _av.av_dict_set_int(&of_stream, "max_pixels", _source.most_pixels, 0);
    }
    const int status = _av.avformat_find_stream_info(_format.get(), options.empty() ? nullptr : options.data());
    for (AVDictionary *&of_stream : options)
    {
        _av.av_dict_free(&of_stream);
    }
    check(status);
}

std::vector<const AVStream *> VideoDemuxer::videos() const
{
    std::vector<const AVStream *> all;
    std::copy_if(_format->streams, _format->streams + _format->nb_streams, std::back_inserter(all), is_video);
    if (all.empty())
    {
        _source.file.fail("the file holds no video");
    }
    std::vector<const AVStream *> moving;
    std::copy_if(all.begin(), all.end(), std::back_inserter(moving),
                 [](const AVStream *stream) { return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) == 0; });
    return moving.empty() ? all : moving;
}

const AVStream *VideoDemuxer::main_video() const
{
    const std::vector<const AVStream *> all = videos();
    const int best = _av.av_find_best_stream(_format.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    const auto found = std::find_if(all.begin(), all.end(), [best](const AVStream *s) { return s->index == best; });
    return found != all.end() ? *found : all[0];
}

AVStream &VideoDemuxer::stream() const
{
    return *_format->streams[_index];
}

AVFormatContext &VideoDemuxer::container() const
{
    return *_format;
}

bool VideoDemuxer::is(const std::string &container) const
{
    return split(_format->iformat->name, ',')[0] == container;
}

bool VideoDemuxer::holds_stills() const
{
    return is("image2pipe") || std::string_view(_format->iformat->name).find("_pipe") != std::string_view::npos;
}

bool VideoDemuxer::ends_within_a_packet(const VideoSource &source, int stream)
{
    // Nothing may read ahead, as probing and parsing would.
    VideoDemuxer demuxer(source);
    demuxer._format->flags |= AVFMT_FLAG_NOPARSE | AVFMT_FLAG_NOFILLIN;
    demuxer._index = stream;
    while (demuxer.next() != nullptr)
    {
        if (demuxer._bytes->eof_reached != 0)
        {
            return true;
        }
    }
    return false;
}

const AVPacket *VideoDemuxer::next()
{
    int status = 0;
    do
    {
        _av.av_packet_unref(_packet.get());
        status = _av.av_read_frame(_format.get(), _packet.get());
        check(status == AVERROR_EOF ? 0 : status);
    } while (status == 0 && (_packet->stream_index != _index || _packet->size == 0 || is_padding()));

    _has_started = true;
    const std::string complaint = _complaints.take();
    if (!complaint.empty() || (_packet->flags & AV_PKT_FLAG_CORRUPT) != 0)
    {
        _source.file.fail(
            "cannot read the video: the file is truncated or damaged (" +
            (complaint.empty() || starts_with(complaint, "Packet corrupt") ? "a packet is incomplete" : complaint) +
            ")");
    }
    return status == 0 ? _packet.get() : nullptr;
}

bool VideoDemuxer::tells_of_damage(int level, std::string_view message) const
{
    // A parser loses the flag of a corrupt packet, and ASF's demuxer drops what it has of a frame.
    return level <= AV_LOG_ERROR || (!_corrupt_packet.empty() && starts_with(message, _corrupt_packet)) ||
           starts_with(message, "freeing incomplete packet");
}

bool VideoDemuxer::is_padding() const
{
    return _has_started &&
           (_packet->size <= 2 || bytes_of(*_packet).find_first_not_of('\0') == std::string_view::npos) &&
           holds_stills();
}

void VideoDemuxer::check(int status)
{
    if (status < 0)
    {
        const std::string complaint = _complaints.take();
        if (starts_with(complaint, "Format not on whitelist"))
        {
            _source.file.fail(
                "cannot read the video: it is damaged, or its container is not among those that are read");
        }
        _source.file.fail("cannot read the video: the file is truncated or damaged (" +
                          (complaint.empty() ? _av.explain(status) : complaint) + ")");
    }
}
} // namespace clstat::io
