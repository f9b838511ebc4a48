#pragma once

#include "tools/clstat/input/ArrayAxes.h"
#include "tools/clstat/output/ArrayOutput.h"
#include "utils/ScratchFile.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** Writes new values for the frames of a sequence, with the axes and the type of the files that they came from. */
class FrameOutput : public ArrayOutput
{
public:
    /** For all the selected frames, or for one that is @p wanted. Nothing is touched yet. */
    FrameOutput(const std::string &name, const FrameSequence &frames, io::Span wanted,
                const std::vector<std::string> &history);

    /** Takes the next frame, in the layout that the sequence delivers. */
    void write_frame(const std::vector<uint8_t> &pixels);

private:
    FrameOutput(const std::string &name, io::ImageLayout layout, const ArrayAxes::Stored &stored);

    void write_planes(const uint8_t *pixels);

    io::ImageLayout _layout;
    PlaneOrder _order;
    size_t _interleaved;
    /** If channels are stored as planes: those that have come before their turn, each at its place in the file. */
    std::optional<io::ScratchFile> _early;
    size_t _next_frame{0};
    size_t _next_plane{0};
};
} // namespace clstat::cli
