#pragma once

#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

namespace clstat::cli
{
/** Throws a FileError about @p name if the region is not inside the image, and warns if no value can be the ignored
 * one. */
void check_scope(const std::string &name, const io::ImageLayout &layout, const InputOptions &options);
} // namespace clstat::cli
