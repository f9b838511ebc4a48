#pragma once

#include "utils/ImageReader.h"
#include "utils/InputFile.h"
#include "utils/ReadOptions.h"

#include <memory>
#include <string>

namespace clstat::io
{
/** Opens an image in the format that its first bytes show, whatever its name. Throws a FileError. */
std::unique_ptr<ImageReader> open_image(InputFile file, const ReadOptions &options = {});

/** The formats that this build reads, as "PNG, JPEG, ...". */
std::string readable_formats();
} // namespace clstat::io
