#pragma once

#include "utils/FFmpeg.h"

#include <cstdint>

namespace clstat::io
{
/** More pixels than any frame has whose codes fit @p packet. FFmpeg's decoders allocate what a header claims before
 *  they look at the rest, so they are held to this.
 */
int64_t most_pixels_in(const AVPacket &packet, AVCodecID codec);
} // namespace clstat::io
