#pragma once

#include "arm_compute/core/TensorInfo.h"
#include "tools/clstat/input/AxisNames.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/output/Console.h"
#include "tools/clstat/stream/Budget.h"
#include "utils/FileNames.h"
#include "utils/Words.h"

#include <algorithm>

namespace clstat::cli
{
/** The video of `match` or `denoise`. Throws unless --frame may be @p frame. */
inline FrameSequence open_video(const SequenceOptions &options, size_t frame)
{
    FrameSequence frames(options.files, options);
    const std::vector<io::ArrayAxis> &axes = frames.description().axes;
    const bool is_picked = frames.selected().count == frames.selected().run;
    if (frame_axes(axes).size() > (is_picked ? 2U : 1U))
    {
        throw io::FileError(frames.name(),
                            "its axes are " + axes_text(axes) +
                                ", but a video has one axis of frames; --frames N takes one element of the first");
    }
    if (const size_t colours = frames.layout().channels - (frames.layout().has_alpha ? 1 : 0);
        colours > library_channels)
    {
        throw io::FileError(frames.name(), "it has " + io::counted(colours, "channel") +
                                               ", but patches are compared in " + std::to_string(library_channels) +
                                               " at most");
    }
    frames.report_bad_values("leaving out", "; --keep-bad takes them");
    if (frame >= frames.layout().frames)
    {
        throw std::runtime_error("--frame is " + std::to_string(frame) + " but the input has " +
                                 io::counted(frames.layout().frames, "frame") + ", numbered from 0");
    }
    const std::vector<std::string> &names = options.files;
    if (const auto late = std::is_sorted_until(names.begin(), names.end(), io::is_naturally_before);
        late != names.end() && std::is_sorted(names.begin(), names.end()))
    {
        report("warning: " + *late + " was given after " + *std::prev(late) +
               "; for the order of their numbers, name the folder, or a pattern like frame%d.png");
    }
    return frames;
}

/** 64-bit integers may have been read as F64. */
inline bool holds_integers(const io::ImageLayout &layout)
{
    return layout.sample_type.kind != io::SampleType::Kind::Float;
}

/** Where a frame's channels lie among its pixels, but for opacity. */
inline arm_compute::TensorInfo colour_info(const io::ImageLayout &layout)
{
    arm_compute::TensorInfo info;
    info.init({layout.width, layout.height}, layout.channels - (layout.has_alpha ? 1 : 0), layout.data_type,
              {layout.row_bytes() / layout.width, layout.row_bytes()}, 0, layout.frame_bytes());
    return info;
}

/** Throws a FileError unless a ring of @p count frames fits, with results of so many bytes. */
inline void check_ring(const Budget &budget, const FrameSequence &frames, size_t count, uint64_t result_bytes)
{
    const uint64_t ring = uint64_t{count} * frames.layout().frame_bytes();
    budget.require(frames.name(), "the " + io::counted(count, "frame") + " in reach and the results",
                   ring + result_bytes, ring);
}
} // namespace clstat::cli
