#pragma once

#include "utils/ImageReader.h"
#include "utils/InputFile.h"
#include "utils/OpenImage.h"
#include "utils/ReadOptions.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
// One for each format. open_image() chooses among those that the build has.
std::unique_ptr<ImageReader> open_cbf(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_compressed(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_fits(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_gif(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_hdf5(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_jpeg(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_npy(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_npz(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_png(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_pnm(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_raw(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_tga(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_tiff(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_video(InputFile file, const ReadOptions &options);
std::unique_ptr<ImageReader> open_webp(InputFile file, const ReadOptions &options);

// For is_image() and linked_files().
bool compressed_holds_image(const InputFile &packed);
bool hdf5_holds_image(const InputFile &file);
LinkedFiles files_linked_from_hdf5(const InputFile &file, const std::optional<std::string> &part);
LinkedFiles files_linked_from_tiff(const InputFile &file, const ReadOptions &options);
} // namespace clstat::io
