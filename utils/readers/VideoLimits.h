#pragma once

#include "utils/FFmpeg.h"

#include <cstdint>

namespace clstat::io
{
/** Some formats let a picture leave most of its canvas blank, and this much costs little to try. */
constexpr int64_t pixels_always_allowed = int64_t{1} << 24U;

/** More pixels than any frame has whose codes fit @p packet. FFmpeg's decoders allocate what a header claims before
 *  they look at the rest, so they are held to this.
 */
int64_t most_pixels_in(const AVPacket &packet, const AVCodecParameters &stream);
} // namespace clstat::io
