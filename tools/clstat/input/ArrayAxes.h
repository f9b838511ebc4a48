#pragma once

#include "tools/clstat/input/Box.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/input/PlaneOrder.h"
#include "tools/clstat/Options.h"
#include "utils/Derivation.h"

#include <cstdint>
#include <vector>

namespace clstat::cli
{
/** The axes of the array that NumPy would load from some files, or of a result of it, and where they lie in a Box. */
class ArrayAxes
{
public:
    /** Of the selected frames, cut to @p region. @p sequence must outlive this. */
    ArrayAxes(const FrameSequence &sequence, const arm_compute::ImageRegion &region);

    /** Numbers the frames anew, so that those of each line along the chosen axes follow one another. Where channels are
     *  reduced, those that are stored as planes become frames, which keeps a line in NumPy's order.
     *
     * Throws if the array lacks one of the axes, or if one is named twice. It is called once at most.
     */
    Reduction arrange_for(const AxisChoice &choice);

    /** The sequence's frame that a frame here is; and its plane, if planes have become frames. */
    FrameRows source_of(size_t frame, io::Span rows) const;
    /** Whether the frames come in the order of the files. */
    bool is_in_order() const;

    Box extent() const;
    /** The values in a line. */
    uint64_t length(const Reduction &reduced) const;

    ArrayAxes without(const Reduction &reduced) const;
    /** Without the axes of the frames, of which it has only this one. */
    ArrayAxes picking(size_t frame) const;
    /** With a new first axis, along which results of the whole extent follow one another. */
    ArrayAxes repeated(uint64_t times) const;
    /** With the regions in place of rows and columns, and along X in a Box. A grid keeps both axes. */
    ArrayAxes of_regions(size_t count, const std::optional<arm_compute::TileGrid> &grid) const;

    /** How an array of these axes goes to a file. */
    struct Stored
    {
        /** Its type is left to the caller. */
        io::ArrayLayout array;
        /** Each plane holds so many channels, from that of its place on. */
        PlaneOrder order;
        size_t interleaved;
        /** What the input calls the frames. */
        FrameRange numbers;
    };

    /** @p operation says what the values are. A @p picture has no planes of colour, so it gets them in its pixels. */
    Stored stored(io::Operation operation, bool is_picture) const;

private:
    struct Entry
    {
        io::AxisName name;
        /** Where it lies in a Box. */
        Axis axis;
        /** It stands before the rows. */
        bool is_leading;
        io::AxisChange change;
        /** It varies within a line, and so faster among the frames than the axes that do not. */
        bool is_in_line{false};

        /** 1 once it is reduced. */
        uint64_t size() const;
    };

    size_t find(const AxisChoice::Entry &wanted) const;
    /** By how much a step along each entry moves a value along its axis of a Box. */
    std::vector<size_t> steps() const;

    const FrameSequence *_sequence;
    std::vector<Entry> _entries;
    /** From the frames here to the sequence's frames and planes. */
    PlaneOrder _sources;
    bool _has_planes_as_frames{false};
};
} // namespace clstat::cli
