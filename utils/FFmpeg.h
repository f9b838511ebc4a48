#pragma once

extern "C"
{
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
}

#include <array>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

// clang-format off
#define CLSTAT_FFMPEG_FUNCTIONS(F)                                                                                     \
    F(av_d2q) F(av_dict_free) F(av_dict_get) F(av_dict_set_int) F(av_find_best_stream) F(av_find_input_format)         \
    F(av_frame_alloc) F(av_frame_free) F(av_frame_get_buffer) F(av_frame_get_side_data) F(av_frame_make_writable)      \
    F(av_free) F(av_guess_frame_rate) F(av_interleaved_write_frame) F(av_log_set_callback) F(av_malloc) F(av_memdup)   \
    F(av_opt_get_int) F(av_opt_set) F(av_packet_alloc) F(av_packet_free) F(av_packet_rescale_ts) F(av_packet_unref)    \
    F(av_pix_fmt_desc_get) F(av_read_frame) F(av_read_image_line2) F(av_realloc_array) F(av_stream_get_parser)         \
    F(av_strerror) F(av_write_trailer) F(avcodec_alloc_context3) F(avcodec_descriptor_get) F(avcodec_find_decoder)     \
    F(avcodec_find_decoder_by_name) F(avcodec_find_encoder_by_name) F(avcodec_free_context) F(avcodec_get_class)       \
    F(avcodec_get_name) F(avcodec_open2) F(avcodec_parameters_from_context) F(avcodec_parameters_to_context)           \
    F(avcodec_receive_frame) F(avcodec_receive_packet) F(avcodec_send_frame) F(avcodec_send_packet)                    \
    F(avformat_alloc_context) F(avformat_alloc_output_context2) F(avformat_close_input) F(avformat_find_stream_info)   \
    F(avformat_free_context) F(avformat_get_class) F(avformat_index_get_entries_count) F(avformat_index_get_entry)     \
    F(avformat_new_stream) F(avformat_open_input) F(avformat_write_header) F(avio_alloc_context)                       \
    F(avio_context_free) F(sws_freeContext) F(sws_getCoefficients) F(sws_getContext) F(sws_scale)                      \
    F(sws_setColorspaceDetails)
// clang-format on

namespace clstat::io
{
/** Takes what a codec or a container of FFmpeg's logs, on any thread, if that one's `opaque` points here. Many of them
 *  log damage and then go on as if there were none.
 */
class Complaints
{
public:
    /** Says which messages count. */
    using Filter = std::function<bool(int level, std::string_view message)>;

    /** Part of what a decoder logs when a frame is beyond its max_pixels. It goes before any other complaint. */
    static constexpr std::string_view too_many_pixels = "exceeds specified max pixel count";

    static bool is_error(int level, std::string_view message);

    explicit Complaints(Filter counts = is_error) : _counts(std::move(counts))
    {
    }

    void hear(int level, std::string_view message) noexcept;

    /** The first since the last call, or nothing. */
    std::string take();

private:
    Filter _counts;
    std::mutex _mutex;
    std::array<char, 256> _first{};
};

/** FFmpeg's libraries. With all that they depend on they take long to load, so that waits for the first video. */
struct FFmpeg
{
    template <typename T>
    using Owned = std::unique_ptr<T, std::function<void(T *)>>;

    /** Throws a FileError about the file called @p name if a library is missing. */
    static const FFmpeg &get(const std::string &name);

    /** What an error code means. */
    std::string explain(int code) const;

    /** Throws std::bad_alloc for null. */
    template <typename T>
    static Owned<T> own(T *object, void (*release)(T **))
    {
        return {object != nullptr ? object : throw std::bad_alloc(), [release](T *owned)
                {
                    release(&owned);
                }};
    }

    /** Frees the buffer too. */
    Owned<AVIOContext> own(AVIOContext *stream) const;

    /** With aligned rows, and the room after them that libswscale wants. */
    Owned<AVFrame> new_frame(int width, int height, AVPixelFormat format) const;

    /** From one pixel format to another. Whichever is YUV has this matrix and range. Null if there is no way. */
    Owned<SwsContext> converter(int width, int height, AVPixelFormat from, AVPixelFormat to, AVColorSpace matrix,
                                bool is_full_range) const;

// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared.
#define CLSTAT_DECLARE(function) decltype(&::function) function;
    CLSTAT_FFMPEG_FUNCTIONS(CLSTAT_DECLARE)
#undef CLSTAT_DECLARE
};

inline std::string_view bytes_of(const AVPacket &packet)
{
    return {reinterpret_cast<const char *>(packet.data), static_cast<size_t>(packet.size)};
}

inline std::string_view extradata_of(const AVCodecParameters &stream)
{
    return {reinterpret_cast<const char *>(stream.extradata), static_cast<size_t>(stream.extradata_size)};
}
} // namespace clstat::io
