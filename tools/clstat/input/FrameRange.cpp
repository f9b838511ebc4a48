#include "tools/clstat/input/FrameRange.h"

#include "utils/FileError.h"
#include "utils/Words.h"

#include <algorithm>

namespace clstat::cli
{
FrameRange select_frames(const std::string &name, size_t count, const FrameSlice &slice, size_t run)
{
    const auto frames = static_cast<int64_t>(count);
    const auto place = [frames](int64_t bound)
    {
        return std::clamp<int64_t>(bound < 0 ? bound + frames : bound, 0, frames);
    };
    const int64_t start = place(slice.start.value_or(0));
    const int64_t stop = place(slice.stop.value_or(frames));
    if (start >= stop)
    {
        throw io::FileError(name, "--frames selects nothing; the input has " + io::counted(count, "frame") +
                                      (run > 1 ? " along its first axis" : "") + ", numbered from 0");
    }
    const int64_t step = std::min(slice.step, frames);
    return {static_cast<size_t>(start) * run, static_cast<size_t>((stop - start - 1) / step + 1) * run,
            static_cast<size_t>(step), run};
}
} // namespace clstat::cli
