#include "utils/FFmpeg.h"

#include "utils/FileError.h"

#include <array>
#include <cstring>
#include <dlfcn.h>
#include <utility>

namespace clstat::io
{
namespace
{
thread_local std::array<char, 256> logged_error{};

__attribute__((format(printf, 3, 0))) void on_log(void * /*source*/, int level, const char *format, va_list arguments)
{
    if (level <= AV_LOG_ERROR && (logged_error[0] == '\0' || std::strstr(format, FFmpeg::too_many_pixels) != nullptr))
    {
        static_cast<void>(std::vsnprintf(logged_error.data(), logged_error.size(), format, arguments));
    }
}

FFmpeg load(const std::string &name)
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
    av.av_log_set_callback(on_log);
    return av;
}
} // namespace

const FFmpeg &FFmpeg::get(const std::string &name)
{
    static const FFmpeg av = load(name);
    return av;
}

std::string FFmpeg::take_logged_error()
{
    const std::string text = std::exchange(logged_error, {}).data();
    return text.substr(0, text.find('\n'));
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
