#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace clstat::io
{
/** When a player shows each of a video's frames. */
struct Timing
{
    /** Frames a second; 0 if unknown. */
    double frame_rate{0};
    /** Empty at a constant rate. Else the second at which each frame starts, from 0, and that at which the last ends.
     */
    std::vector<double> times{};
    /** What the file counts time in; 0 if unknown. */
    double ticks_per_second{0};

    /** From the @p ticks at which each frame starts and the last ends. Where those keep to @p frame_rate as well as
     *  ticks can, or do not rise, the rate is constant.
     */
    static Timing of(const std::vector<int64_t> &ticks, double ticks_per_second, double frame_rate);

    /** Of every @p step th frame from @p first on. Each lasts until the next would start. */
    Timing sliced(size_t first, size_t count, size_t step) const;

    /** Lets the @p more frames of @p next follow these @p frames. */
    void append(size_t frames, const Timing &next, size_t more);
};

/** What colours the values stand for. The numbers are those of ITU-T H.273. */
struct ColourTags
{
    static constexpr int unspecified = 2;

    int primaries{unspecified};
    int transfer{unspecified};
    /** Of the YUV that the values were converted from. */
    int matrix{unspecified};
    /** Of that YUV, or of grey. */
    std::optional<bool> is_full_range{};
    /** The bits of the value that is white, if its type has more; else 0. */
    int bits{0};
    /** For high dynamic range, as FFmpeg's structures. Empty if there are none. */
    std::vector<uint8_t> mastering_display{};
    std::vector<uint8_t> light_level{};
};

/** How a player shows a video's frames. */
struct VideoTags
{
    Timing timing{};
    /** A pixel's width over its height; 0 if unknown. */
    double pixel_aspect{0};
    ColourTags colour{};
};
} // namespace clstat::io
