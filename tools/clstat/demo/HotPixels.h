#pragma once

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "tools/clstat/demo/TerminalPicture.h"

#include <string>
#include <vector>

namespace clstat::cli
{
/** Spoils several exposures of @p scene with noise and hot pixels, combines them by sigma clipping, and returns the
 *  pictures and the words that show it.
 */
std::string show_hot_pixels(arm_compute::CLRuntimeContext &context, const std::vector<Colour> &scene, size_t columns);
} // namespace clstat::cli
