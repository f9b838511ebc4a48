#pragma once

#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/input/PlaneOrder.h"

#include <optional>

namespace clstat::cli
{
/** For files that are part of a longer sequence, which numbers their frames and those of the mask. */
struct SequencePlace
{
    size_t first_frame;
    size_t total_frames;
};

/** Which part of a mask goes with each plane of an input. The mask is the same along the axes that it lacks. */
class MaskFit
{
public:
    /** Throws a FileError about @p input if the two do not fit. */
    MaskFit(const FrameSequence &mask, const FrameSequence &input, const std::optional<SequencePlace> &place);

    bool is_per_frame() const;
    bool is_per_channel() const;

    /** For a frame among all of the input's, and one of its planes of channels. */
    FrameRows part_for(PlaneOrder::Place input, io::Span rows) const;

private:
    PlaneOrder _input;
    /** From the input's planes to the mask's frames and planes. */
    PlaneOrder _mask;
    size_t _first_frame{0};
    bool _has_planes;
    bool _is_per_frame{false};
    bool _is_per_channel{false};
};
} // namespace clstat::cli
