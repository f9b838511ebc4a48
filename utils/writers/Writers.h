#pragma once

#include "utils/ImageWriter.h"

#include <memory>
#include <string>

namespace clstat::io
{
// One for each format. create_image() chooses among those that the build has.
std::unique_ptr<ImageWriter> create_fits(const std::string &path, const ArrayLayout &layout);
std::unique_ptr<ImageWriter> create_hdf5(const std::string &path, const ArrayLayout &layout);
std::unique_ptr<ImageWriter> create_npy(const std::string &path, const ArrayLayout &layout);
std::unique_ptr<ImageWriter> create_png(const std::string &path, const ArrayLayout &layout);
std::unique_ptr<ImageWriter> create_tiff(const std::string &path, const ArrayLayout &layout);
std::unique_ptr<ImageWriter> create_video(const std::string &path, const ArrayLayout &layout);
} // namespace clstat::io
