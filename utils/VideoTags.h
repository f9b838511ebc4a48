#pragma once

namespace clstat::io
{
/** How a player shows a video's frames. */
struct VideoTags
{
    /** Frames a second; 0 if unknown. */
    double frame_rate{0};
};
} // namespace clstat::io
