#pragma once

#include <algorithm>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLVideoDenoise. */
struct VideoDenoiseInfo
{
    /** The standard deviation of the noise, in the video's units. Without it, each frame's is estimated. */
    std::optional<double> sigma{};

    /** Above 1, less similar patches count too, which removes more noise and more detail. */
    double strength{1};

    /** As in PatchSearchInfo. */
    unsigned int past_frames{2};
    unsigned int future_frames{2};
    unsigned int patch_width{12};
    unsigned int window_width{21};
    /** At most @p patch_width, so that every pixel lies in a patch. */
    unsigned int step{4};
    /** Patches in each average: 1 to 32. */
    unsigned int best{32};

    /** An F64 video stands for 64-bit integers, and is rounded as 32-bit ones are. Other types ignore this. */
    bool holds_integers{false};

    /** Also lowers the step, if need be, so that patches still overlap by half. */
    void set_patch_width(unsigned int width)
    {
        patch_width = width;
        step = std::min(step, std::max(width / 2, 1U));
    }

    /** For live video on a small GPU: a fraction of the work, and no future frames to wait for. */
    static VideoDenoiseInfo light()
    {
        VideoDenoiseInfo info;
        info.past_frames = 3;
        info.future_frames = 0;
        info.patch_width = 16;
        info.window_width = 8;
        info.step = 8;
        info.best = 16;
        return info;
    }
};
} // namespace clstat_v1
} // namespace arm_compute
