#include "utils/FFmpeg.h"

#include "utils/Bytes.h"
#include "utils/FileError.h"
#include "utils/Words.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <dlfcn.h>
#include <tuple>
#include <utility>

namespace clstat::io
{
namespace
{
const AVClass *codec_class = nullptr;
const AVClass *container_class = nullptr;

/** Whatever logs begins with a pointer to its class, which says where its parent is. */
Complaints *complaints_of(void *source)
{
    const AVClass *const kind = source != nullptr ? *static_cast<const AVClass **>(source) : nullptr;
    if (kind == codec_class)
    {
        return static_cast<Complaints *>(static_cast<AVCodecContext *>(source)->opaque);
    }
    if (kind == container_class)
    {
        return static_cast<Complaints *>(static_cast<AVFormatContext *>(source)->opaque);
    }
    return kind != nullptr && kind->parent_log_context_offset != 0
               ? complaints_of(load<void *>(static_cast<uint8_t *>(source) + kind->parent_log_context_offset, 0))
               : nullptr;
}

__attribute__((format(printf, 3, 0))) void on_log(void *source, int level, const char *format, va_list arguments)
{
    if (Complaints *const complaints = level <= AV_LOG_DEBUG ? complaints_of(source) : nullptr)
    {
        std::array<char, 256> message{};
        static_cast<void>(std::vsnprintf(message.data(), message.size(), format, arguments));
        complaints->hear(level, message.data());
    }
}

FFmpeg load_libraries(const std::string &name)
{
    const auto checked = [&name](void *found)
    {
        return found != nullptr ? found
                                : throw FileError(name, std::string("video needs FFmpeg's libraries: ") + dlerror());
    };
    // The versions are those of the headers, whose structures must fit. libavformat brings libavcodec and libavutil.
    void *const format = checked(dlopen("libavformat.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_LAZY));
    void *const scale = checked(dlopen("libswscale.so." AV_STRINGIFY(LIBSWSCALE_VERSION_MAJOR), RTLD_LAZY));
    const auto find = [&](const std::string &symbol)
    {
        return checked(dlsym(symbol.rfind("sws_", 0) == 0 ? scale : format, symbol.c_str()));
    };
    FFmpeg av{};
#define CLSTAT_FIND(function) av.function = reinterpret_cast<decltype(av.function)>(find(#function));
    CLSTAT_FFMPEG_FUNCTIONS(CLSTAT_FIND)
#undef CLSTAT_FIND
    codec_class = av.avcodec_get_class();
    container_class = av.avformat_get_class();
    av.av_log_set_callback(on_log);
    return av;
}
} // namespace

bool Complaints::is_error(int level, std::string_view /*message*/)
{
    return level <= AV_LOG_ERROR;
}

void Complaints::hear(int level, std::string_view message) noexcept
{
    if (_counts(level, message))
    {
        const std::lock_guard lock(_mutex);
        if (_first[0] == '\0' || message.find(too_many_pixels) != std::string_view::npos)
        {
            _first = {};
            message.substr(0, message.find('\n')).copy(_first.data(), _first.size() - 1);
        }
    }
}

std::string Complaints::take()
{
    const std::lock_guard lock(_mutex);
    std::string text = std::exchange(_first, {}).data();
    // Some quote the file.
    std::replace_if(
        text.begin(), text.end(), [](uint8_t letter) { return letter < ' ' || letter > '~'; }, '?');
    return trimmed(text);
}

const FFmpeg &FFmpeg::get(const std::string &name)
{
    static const FFmpeg av = load_libraries(name);
    return av;
}

std::string FFmpeg::explain(int code) const
{
    std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
    av_strerror(code, text.data(), text.size());
    return text.data();
}

FFmpeg::Owned<AVIOContext> FFmpeg::own(AVIOContext *stream) const
{
    return {stream != nullptr ? stream : throw std::bad_alloc(), [this](AVIOContext *owned)
            {
                av_free(owned->buffer);
                avio_context_free(&owned);
            }};
}

FFmpeg::Owned<AVFrame> FFmpeg::new_frame(int width, int height, AVPixelFormat format) const
{
    Owned<AVFrame> frame = own(av_frame_alloc(), av_frame_free);
    std::tie(frame->width, frame->height, frame->format) = std::tuple(width, height, format);
    return av_frame_get_buffer(frame.get(), 0) == 0 ? std::move(frame) : throw std::bad_alloc();
}

FFmpeg::Owned<SwsContext> FFmpeg::converter(int width, int height, AVPixelFormat from, AVPixelFormat to,
                                            AVColorSpace matrix, bool is_full_range) const
{
    // These are the choices of the ffmpeg command.
    Owned<SwsContext> context(
        sws_getContext(width, height, from, width, height, to, SWS_BICUBIC, nullptr, nullptr, nullptr),
        sws_freeContext);
    const auto range = [&](AVPixelFormat format)
    {
        const AVPixFmtDescriptor &pixels = *av_pix_fmt_desc_get(format);
        return is_full_range || pixels.nb_components < 3 || (pixels.flags & AV_PIX_FMT_FLAG_RGB) != 0 ? 1 : 0;
    };
    if (context)
    {
        constexpr int unchanged = 1 << 16;
        const int *const factors = sws_getCoefficients(matrix);
        sws_setColorspaceDetails(context.get(), factors, range(from), factors, range(to), 0, unchanged, unchanged);
    }
    return context;
}
} // namespace clstat::io
