#pragma once

#include "tools/clstat/Options.h"

#include <cstddef>
#include <string>

namespace clstat::cli
{
/** Evenly spaced frames of a file, or evenly spaced runs of them, such as all depths at every second time. */
struct FrameRange
{
    size_t first{0};
    size_t count{1};
    /** In runs. */
    size_t step{1};
    size_t run{1};

    /** The number in the file of the frame at @p index in the range. */
    size_t operator[](size_t index) const
    {
        return first + index / run * step * run + index % run;
    }
};

/** Those of @p count runs that @p slice takes. Throws a FileError about @p name if there are none. */
FrameRange select_frames(const std::string &name, size_t count, const FrameSlice &slice, size_t run = 1);
} // namespace clstat::cli
