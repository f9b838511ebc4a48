#pragma once

#include "utils/ImageReader.h"
#include "utils/InputFile.h"
#include "utils/ReadOptions.h"

#include <memory>

namespace clstat::io
{
// One for each format. open_image() chooses among those that the build has.
std::unique_ptr<ImageReader> open_fits(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_gzip(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_jpeg(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_npy(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_png(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_pnm(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_raw(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_tga(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_tiff(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_video(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_webp(InputFile file, const ReadOptions &options);
} // namespace clstat::io
