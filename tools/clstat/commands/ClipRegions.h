#pragma once

#include "tools/clstat/input/Stack.h"

namespace clstat::cli
{
/** Clips each region of each frame, writes the files that @p options name, and prints the results. */
void clip_regions(arm_compute::CLRuntimeContext &context, const ClipOptions &options,
                  const arm_compute::SigmaClipInfo &info, Stack &stack);
} // namespace clstat::cli
