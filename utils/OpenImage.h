#pragma once

#include "utils/ImageReader.h"
#include "utils/InputFile.h"
#include "utils/ReadOptions.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::io
{
/** Opens an image in the format that its first bytes show, whatever its name. Throws a FileError. */
std::unique_ptr<ImageReader> open_image(InputFile file, const ReadOptions &options = {});

/** Likewise by a name, which may be a PartName. */
std::unique_ptr<ImageReader> open_image(const std::string &name, ReadOptions options);

/** Whether the first bytes are those of a format that some build reads. A compressed or HDF5 file must be seen to
 *  hold an image, which does not take reading all of it.
 */
bool is_image(const InputFile &file);

/** Whether it is in gzip, bzip2, xz or Zstandard. */
bool is_compressed(const InputFile &file);

/** The other files that reading one involves, such as those of an HDF5 master file or of an OME-TIFF. */
struct LinkedFiles
{
    std::vector<std::string> with_values{};
    /** These only describe the values, and may hold others of their own. */
    std::vector<std::string> with_description{};
};

LinkedFiles linked_files(const std::string &name, ReadOptions options);

/** The formats that this build reads, as "PNG, JPEG, ...". */
std::string readable_formats();
} // namespace clstat::io
