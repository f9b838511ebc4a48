#pragma once

#include "utils/readers/VideoDemuxer.h"
#include "utils/readers/VideoPixels.h"
#include "utils/VideoTags.h"

#include <cstddef>
#include <memory>

namespace clstat::io
{
/** What only a pass over all of a stream tells. */
struct VideoSurvey
{
    size_t frames{0};
    Timing timing{};
    ChannelUse use{};
};

/** Throws if the container is truncated or damaged, or has no frame. Leaves @p first at the first frame. */
VideoSurvey survey_video(const VideoSource &source, int index, std::unique_ptr<VideoDecoder> &first);
} // namespace clstat::io
