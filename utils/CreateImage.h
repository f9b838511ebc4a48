#pragma once

#include "utils/ImageWriter.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::io
{
/** Starts a file in the format that the extension of @p path names, in either case.
 *
 * Throws a FileError if the format cannot hold an array of that shape, or the file cannot be made.
 */
std::unique_ptr<ImageWriter> create_image(const std::string &path, const ArrayLayout &layout);

/** Finds out before the work what would stop its results being written, and leaves nothing behind.
 *
 * Throws a FileError if one of @p outputs has no known extension, cannot be made, is another of them, or is one of
 * @p inputs under any name.
 */
void check_outputs(const std::vector<std::string> &outputs, const std::vector<std::string> &inputs);

/** Likewise for one file of any format. */
void check_destination(const std::string &output, const std::vector<std::string> &inputs);

/** Whether the format of @p path holds only 8- or 16-bit levels, to which other values are converted. */
bool holds_only_levels(const std::string &path);

/** Whether the format of @p path holds further named arrays, as FITS does. */
bool holds_extensions(const std::string &path);

/** The extensions that this build writes, as ".npy, .png, ...". */
std::string writable_formats();
} // namespace clstat::io
