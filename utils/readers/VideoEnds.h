#pragma once

#include "utils/readers/VideoDemuxer.h"

#include <cstddef>
#include <cstdint>

namespace clstat::io
{
/** Throws if the file is truncated. Demuxers take the end of a file for the end of its video, whatever its header
 *  promised. This one has given all its @p packets, the last of which ended at @p last_byte.
 */
void check_end(const VideoSource &source, const VideoDemuxer &demuxer, size_t packets, uint64_t last_byte);
} // namespace clstat::io
