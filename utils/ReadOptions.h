#pragma once

namespace clstat::io
{
/** What the axes of a three-dimensional array mean. */
enum class AxisOrder
{
    Guess,        /**< Channels if the last axis is at most 4 long, else frames. */
    ChannelsLast, /**< Height, width, channels. */
    FramesFirst   /**< Frames, height, width. */
};

/** What a file does not say about itself. */
struct ReadOptions
{
    AxisOrder axis_order{AxisOrder::Guess};

    /** Deliver 64-bit integers as F64 even if 32 bits would hold them, so that two files get the same type. */
    bool wide_integers_as_f64{false};
};
} // namespace clstat::io
