#pragma once

#include "tools/clstat/input/ArrayAxes.h"
#include "tools/clstat/input/FrameSequence.h"
#include "tools/clstat/input/Mask.h"
#include "utils/ScratchFile.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
class Progress;

/** The selected frames of some files, cut to --roi, as one array with its mask. Any Box of it can be read. */
class Stack
{
public:
    /** Reads the headers, and checks the selection against them. @p mask must outlive this. */
    Stack(const std::vector<std::string> &names, const InputOptions &options, Mask &mask,
          std::optional<SequencePlace> place = std::nullopt);
    Stack(const Stack &) = delete;
    Stack &operator=(const Stack &) = delete;
    ~Stack() = default;

    /** Of the selected frames, cut to the region. */
    const io::ImageLayout &layout() const;
    /** Of the frames before they are cut. */
    const io::ImageLayout &whole_layout() const;
    const arm_compute::ImageRegion &region() const;
    Box box() const;
    const ArrayAxes &axes() const;
    /** What messages call the files. */
    const std::string &name() const;
    /** A frame's number among those of all the files. */
    size_t frame_number(size_t frame) const;
    /** The files that no result may overwrite. */
    std::vector<std::string> files() const;
    FrameSequence &sequence();
    bool has_mask() const;
    /** Whether that differs between the frames, or between the channels. */
    bool is_masked_per_frame() const;
    bool is_masked_per_channel() const;
    const arm_compute::Selection &selection() const;

    /** Whether reading leaves out the files' bad values by a flag for each value, because the selection cannot. */
    bool flags_bad_values() const;

    /** As that of ArrayAxes. It changes the layout, and so comes before any plan. */
    Reduction arrange_for(const AxisChoice &choice);

    /** Before reading that goes through the frames many times, a little of each at a time. Files that could only
     *  be decoded anew each time are decoded once, into a working copy, if there is room for it.
     */
    void expect_scattered_reads();

    /** Dense values of a box with all channels. If bad values are flagged, this clears theirs among @p flags, which
     *  has one for each value. @p progress advances by their number. Either may be null.
     */
    void read(const Box &box, uint8_t *destination, uint8_t *flags = nullptr, Progress *progress = nullptr);
    /** Dense flags of --mask and --exclude: one for each pixel, or for each value if the box has all channels. */
    void read_mask(const Box &box, uint8_t *destination);

private:
    /** Of the whole width. */
    size_t row_values() const;
    /** How many planes a reader goes through for any rows, if it may have to decode each from its start; else 1. */
    size_t decoded_planes() const;
    /** Those that are best read together. */
    std::vector<io::Span> blocks_of(io::Span rows) const;
    /** Of one frame, at the whole width. @p good is needed if bad values are flagged. */
    void read_rows(const FrameRows &part, uint8_t *destination, uint8_t *good);
    void read_mask_rows(const FrameRows &part, io::Span columns, size_t channels, uint8_t *destination);
    /** Where a part starts in the working copy, in values. */
    uint64_t place_in_copy(const FrameRows &part) const;

    FrameSequence _sequence;
    Mask &_mask;
    std::vector<MaskFit> _fits;
    arm_compute::ImageRegion _region;
    io::ImageLayout _layout;
    ArrayAxes _axes;
    FrameRange _frames;
    /** Among those of a longer sequence. */
    size_t _first_frame;
    bool _flags_bad_values{false};
    /** A Bayer frame's quad counts only if all its samples do, which takes flags too. */
    bool _selects_quads{false};
    arm_compute::Selection _selection;
    /** Of the selected frames' rows in the region, at their whole width. */
    std::optional<io::ScratchFile> _copy;
    std::optional<io::ScratchFile> _copy_of_flags;
};
} // namespace clstat::cli
