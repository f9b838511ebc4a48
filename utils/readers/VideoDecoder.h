#pragma once

#include "utils/FFmpeg.h"
#include "utils/readers/CodecHeaders.h"
#include "utils/readers/VideoDemuxer.h"

#include <cstddef>

namespace clstat::io
{
/** One pass over the frames of a stream. It throws for damage that FFmpeg would hide with pixels of its own. */
class VideoDecoder
{
public:
    VideoDecoder(const VideoSource &source, int stream);

    /** False at the end. */
    bool next();

    /** How many frames next() has given. */
    size_t count() const;
    /** Whether packets before the first key frame were passed over. */
    bool has_skipped() const;
    const AVFrame &latest() const;
    const AVCodecContext &codec() const;
    const AVStream &stream() const;
    /** Whether the frames hold signed values, raised by half of their range. */
    bool raises_values() const;
    const ExrOmissions &omissions() const;

private:
    void send_packet();
    void check(int status);

    const FFmpeg &_av;
    const VideoSource &_source;
    VideoDemuxer _demuxer;
    Complaints _complaints;
    /** About the packets that may refer to what came before a cut. */
    Complaints _lead_in_complaints;
    FFmpeg::Owned<AVFrame> _frame;
    FFmpeg::Owned<AVCodecContext> _codec;
    bool _has_skipped{false};
    bool _starts_open{false};
    bool _raises_values{false};
    ExrOmissions _omissions;
    size_t _sent{0};
    size_t _count{0};
};
} // namespace clstat::io
