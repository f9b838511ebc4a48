#pragma once

#include "utils/ImageReader.h"

#include <vector>

namespace clstat::io
{
/** Of frames that follow one another in time. */
inline std::vector<ArrayAxis> axes_in_time(const ImageLayout &layout, const Timing &timing)
{
    std::vector<ArrayAxis> axes{{AxisName::Row, layout.height}, {AxisName::Column, layout.width}};
    axes.insert(axes.end(), layout.channels > 1 ? 1 : 0, {AxisName::Channel, layout.channels});
    ArrayAxis time{AxisName::Time, layout.frames};
    if (timing.frame_rate > 0 && timing.times.empty())
    {
        time.scale = {0, 1 / timing.frame_rate, "s"};
    }
    axes.insert(axes.begin(), layout.frames > 1 ? 1 : 0, time);
    return axes;
}
} // namespace clstat::io
