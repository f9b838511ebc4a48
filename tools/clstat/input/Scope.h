#pragma once

#include "arm_compute/core/StatisticsInfo.h"
#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

namespace clstat::cli
{
/** What the bounds of --valid are compared with. */
enum class RangeOf
{
    Values,
    Differences
};

/** The region and the selection for one file.
 *
 * The library compares exactly, so numbers that stand for values of an F16 or F32 file are rounded to its type: typed
 * digits then mean what they meant to the program that wrote the file.
 */
arm_compute::ReductionScope scope_for(const io::ImageLayout &layout, const InputOptions &options, RangeOf range_of);

/** Throws a FileError if the region is not inside @p image, and warns if no value of it can be the ignored one. */
void check_scope(const io::ImageReader &image, const InputOptions &options);
/** Likewise for frames that messages call @p name. */
void check_scope(const std::string &name, const io::ImageLayout &layout, const InputOptions &options);
} // namespace clstat::cli
