#pragma once

#include "utils/BuildOptions.h"
#include "utils/ImageReader.h"

#include <memory>
#include <string>

namespace clstat::io
{
/** A kind of a format that only FFmpeg decodes. */
struct UnusualPicture
{
    /** As "an animated PNG". */
    std::string kind;
    /** Its name for the decoder, if it cannot tell that from the bytes. */
    const char *decoder{nullptr};
    Orientation orientation{Orientation::TopLeft};
};

#ifdef CLSTAT_HAVE_VIDEO
std::unique_ptr<ImageReader> open_with_ffmpeg(const InputFile &file, const ReadOptions &options,
                                              const UnusualPicture &picture);
#else
inline std::unique_ptr<ImageReader> open_with_ffmpeg(const InputFile &file, const ReadOptions & /*options*/,
                                                     const UnusualPicture &picture)
{
    file.fail("this is " + picture.kind + ", but " + video_option.advice("video"));
}
#endif
} // namespace clstat::io
