#pragma once

#include "utils/FFmpeg.h"
#include "utils/VideoTags.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clstat::io
{
/** Counts the times of a video that is being written in whole ticks. Without a timing, it has 25 frames a second. */
class FrameClock
{
public:
    /** If the container @p stores_each_tick, they are as long as they can be, and at least a millisecond. */
    FrameClock(const FFmpeg &av, const Timing &timing, size_t frames, bool stores_each_tick);

    bool is_constant() const;
    /** Frames a second, on average. */
    AVRational rate() const;
    /** In seconds. */
    AVRational tick() const;

    /** The frame after the last starts when that ends. */
    int64_t start_of(size_t frame) const;
    /** Of the frame that starts then. */
    int64_t duration_at(int64_t start) const;

private:
    AVRational _rate;
    AVRational _tick;
    /** Empty at a constant rate, where a tick is a frame. */
    std::vector<int64_t> _starts;
};
} // namespace clstat::io
