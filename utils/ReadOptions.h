#pragma once

#include "utils/RawFormat.h"

#include <optional>

namespace clstat::io
{
/** Where the rows, columns and channels are in an array whose file does not say. Any other axes count frames. */
enum class AxisOrder
{
    Guess,         /**< ChannelsLast if the last of three or more axes is at most 4 long, else Planes. */
    ChannelsLast,  /**< --layout hwc: height, width, channels. */
    FramesFirst,   /**< --layout thw: time, height, width. */
    ChannelsFirst, /**< --layout chw: channels, height, width. */
    Planes         /**< Height and width, after axes that have no name. For formats that never interleave channels. */
};

/** What a file does not say about itself. */
struct ReadOptions
{
    AxisOrder axis_order{AxisOrder::Guess};

    /** Deliver palette indices, and grey of fewer than 8 bits unscaled, as labels need. */
    bool as_indices{false};

    /** Deliver what a viewer shows, with 0 for black, as masks need: a palette's colours, and white-is-zero inverted.
     */
    bool as_shown{false};

    /** The description's notices will not be shown, so a reader need not go through the whole file for them. */
    bool omits_notices{false};

    /** For files without a header. */
    std::optional<RawFormat> raw{};

    /** Which images, series or dataset to take: what stood in the brackets after its name. */
    std::optional<std::string> part{};
};
} // namespace clstat::io
