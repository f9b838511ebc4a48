#include "utils/readers/VideoDecoder.h"

#include "utils/readers/CodecHeaders.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>

namespace clstat::io
{
namespace
{
bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases)
{
    return std::any_of(phrases.begin(), phrases.end(),
                       [message](std::string_view phrase) { return message.find(phrase) != std::string_view::npos; });
}

bool tells_of_damage(int level, std::string_view message)
{
    if (level > AV_LOG_ERROR)
    {
        // Made-up blocks, and a made-up frame for later ones to refer to.
        return mentions(message, {"concealing ", "Frame num gap"});
    }
    // These concern metadata, or the release of a frame that is gone already.
    return !mentions(message, {"SEI", "VUI", "EXIF", "APP fields", "Metadata OBU", "Unknown OBU", "low_delay flag",
                               "mmco: unref short", "number of reference frames"});
}

/** The frames that these are about are not put out. */
bool tells_of_more_than_a_cut(int level, std::string_view message)
{
    return tells_of_damage(level, message) &&
           !mentions(message, {"Frame num gap", "reference picture", "co located POCs", "short term buffer"});
}

/** Takes the place of FFmpeg's own loop over a picture's blocks, whose failures the EXR decoder does not look at. */
int decode_blocks(AVCodecContext *codec, int (*decode)(AVCodecContext *, void *, int, int), void *blocks, int *results,
                  int count)
{
    for (int i = 0; i < count; ++i)
    {
        const int result = decode(codec, blocks, i, 0);
        if (results != nullptr)
        {
            results[i] = result;
        }
        if (result < 0)
        {
            static_cast<Complaints *>(codec->opaque)->hear(AV_LOG_ERROR, "a block cannot be decoded");
        }
    }
    return 0;
}
} // namespace

VideoDecoder::VideoDecoder(const VideoSource &source, int stream)
    : _av(FFmpeg::get(source.file.name())), _source(source), _demuxer(source, stream), _complaints(tells_of_damage),
      _lead_in_complaints(tells_of_more_than_a_cut), _frame(FFmpeg::own(_av.av_frame_alloc(), _av.av_frame_free))
{
    const AVCodecParameters &parameters = *_demuxer.stream().codecpar;
    const AVCodec *const codec = _av.avcodec_find_decoder(parameters.codec_id);
    if (codec == nullptr)
    {
        source.file.fail(std::string("the video's codec is ") + _av.avcodec_get_name(parameters.codec_id) +
                         ", which this FFmpeg lacks");
    }
    _codec = FFmpeg::own(_av.avcodec_alloc_context3(codec), _av.avcodec_free_context);
    _codec->opaque = &_complaints;
    check(_av.avcodec_parameters_to_context(_codec.get(), &parameters));
    _codec->pkt_timebase = _demuxer.stream().time_base;
    _codec->thread_count = 0;
    _codec->thread_type =
        _demuxer.holds_stills() || parameters.codec_id == AV_CODEC_ID_EXR ? FF_THREAD_SLICE : _codec->thread_type;
    _codec->max_pixels = source.most_pixels;
    // The others log all that they find. If told to give up, H.264's would for harmless flaws, and MPEG-4's may abort.
    const bool gives_up = parameters.codec_id == AV_CODEC_ID_HEVC ||
                          (_av.avcodec_descriptor_get(parameters.codec_id)->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
    _codec->err_recognition = AV_EF_CRCCHECK | (gives_up ? AV_EF_EXPLODE : 0);
    check(_av.avcodec_open2(_codec.get(), codec, nullptr));
    _codec->execute2 = parameters.codec_id == AV_CODEC_ID_EXR ? decode_blocks : _codec->execute2;
}

bool VideoDecoder::next()
{
    int status = 0;
    while ((status = _av.avcodec_receive_frame(_codec.get(), _frame.get())) == AVERROR(EAGAIN))
    {
        send_packet();
    }
    if (status == AVERROR_EOF)
    {
        check(0);
        return false;
    }
    const bool is_made_up = _frame->decode_error_flags != 0 || (_frame->flags & AV_FRAME_FLAG_CORRUPT) != 0;
    check(is_made_up ? AVERROR_INVALIDDATA : status);
    ++_count;
    return true;
}

void VideoDecoder::send_packet()
{
    constexpr size_t most_leading_frames = 16;
    const AVPacket *const packet = _demuxer.next();
    if (_sent == 0 && packet != nullptr)
    {
        // A stream that was cut out of another starts with packets that refer to what is gone.
        if ((packet->flags & AV_PKT_FLAG_KEY) == 0 && !_demuxer.holds_stills())
        {
            _has_skipped = true;
            return;
        }
        _starts_open = opens_a_gop(*packet, *stream().codecpar);
        _raises_values = is_signed_jpeg2000(*packet, *stream().codecpar);
        _omissions = exr_omissions(*packet, *stream().codecpar);
    }
    // The thread that gets a packet gets this pointer with it.
    const bool leads_in = _starts_open && (_sent <= most_leading_frames + 1 || _count == 0);
    _codec->opaque = leads_in ? &_lead_in_complaints : &_complaints;
    ++_sent;
    check(_av.avcodec_send_packet(_codec.get(), packet));
}

size_t VideoDecoder::count() const
{
    return _count;
}

bool VideoDecoder::has_skipped() const
{
    return _has_skipped;
}

const AVFrame &VideoDecoder::latest() const
{
    return *_frame;
}

const AVCodecContext &VideoDecoder::codec() const
{
    return *_codec;
}

const AVStream &VideoDecoder::stream() const
{
    return _demuxer.stream();
}

const ExrOmissions &VideoDecoder::omissions() const
{
    return _omissions;
}

bool VideoDecoder::raises_values() const
{
    return _raises_values;
}

void VideoDecoder::check(int status)
{
    std::string cause = _lead_in_complaints.take();
    cause = cause.empty() ? _complaints.take() : cause;
    if (mentions(cause, {Complaints::too_many_pixels}))
    {
        _source.refuse_claim();
    }
    if (status < 0 || !cause.empty())
    {
        const std::string codec = _av.avcodec_get_name(stream().codecpar->codec_id);
        _source.file.fail((_demuxer.holds_stills() || status == AVERROR_PATCHWELCOME
                               ? "cannot decode the " + codec + ": it is truncated or damaged, or beyond this FFmpeg ("
                               : "cannot decode the video near frame " + std::to_string(_count) +
                                     ": the file is truncated or damaged (") +
                          (cause.empty() ? _av.explain(status) : cause) + ")");
    }
}
} // namespace clstat::io
