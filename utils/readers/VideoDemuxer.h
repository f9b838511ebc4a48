#pragma once

#include "utils/FFmpeg.h"
#include "utils/InputFile.h"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clstat::io
{
/** A file for FFmpeg to read. */
struct VideoSource
{
    InputFile file;
    /** Of a picture that FFmpeg cannot tell from its bytes. */
    AVCodecID codec{AV_CODEC_ID_NONE};
    /** What decoders may allocate for a frame. */
    int64_t most_pixels{0};

    [[noreturn]] void refuse_claim() const;
};

/** One pass over the packets of a file. FFmpeg gets its bytes, and can open nothing itself. */
class VideoDemuxer
{
public:
    /** Reads the header, and decodes nothing. */
    explicit VideoDemuxer(const VideoSource &source);
    /** Probes too, and then passes over all other streams. */
    VideoDemuxer(const VideoSource &source, int stream);

    /** The most pixels that a frame can have, by the packets up to each video's first key frame. */
    static int64_t most_pixels_of(const VideoSource &source);

    /** Decodes a few frames, to learn what the header does not say. */
    void probe();

    /** But for cover art and thumbnails, unless there is nothing else. Throws if there is none. */
    std::vector<const AVStream *> videos() const;
    /** The one that a player would show. */
    const AVStream *main_video() const;

    AVStream &stream() const;
    AVFormatContext &container() const;

    bool is(const std::string &container) const;
    /** Pictures without a container, and so without times. */
    bool holds_stills() const;

    /** Reads the packets of a stream as they are stored, and says whether the file ends within one. */
    static bool ends_within_a_packet(const VideoSource &source, int stream);

    /** Null at the end. Throws if the container is damaged. */
    const AVPacket *next();

private:
    bool tells_of_damage(int level, std::string_view message) const;
    /** Whether the packet is only what was left after a picture. */
    bool is_padding() const;
    void check(int status);

    const FFmpeg &_av;
    const VideoSource &_source;
    InputCursor _cursor;
    /** How FFmpeg's warning about a packet of the chosen stream begins. */
    std::string _corrupt_packet;
    Complaints _complaints;
    FFmpeg::Owned<AVPacket> _packet;
    FFmpeg::Owned<AVIOContext> _bytes;
    FFmpeg::Owned<AVFormatContext> _format;
    int _index{-1};
    bool _has_started{false};
};
} // namespace clstat::io
