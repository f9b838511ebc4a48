#pragma once

#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

#include <cstddef>
#include <vector>

namespace clstat::cli
{
/** Evenly spaced frames of a file. */
struct FrameRange
{
    size_t first{0};
    size_t count{1};
    size_t step{1};

    /** The number in the file of the frame at @p index in the range. */
    size_t operator[](size_t index) const
    {
        return first + index * step;
    }

    /** Consecutive ranges of at most @p most frames. */
    std::vector<FrameRange> split(size_t most) const;
};

/** The frames of @p image that @p slice takes. Throws a FileError if there are none. */
FrameRange select_frames(const io::ImageReader &image, const FrameSlice &slice);

/** Likewise of @p count frames, which messages call @p name. */
FrameRange select_frames(const std::string &name, size_t count, const FrameSlice &slice);
} // namespace clstat::cli
