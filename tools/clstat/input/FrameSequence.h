#pragma once

#include "arm_compute/core/TensorInfo.h"
#include "tools/clstat/input/FrameRange.h"
#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"
#include "utils/ImageWriter.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::cli
{
/** The frames of some files, one file after another, as one video. At most one regular file is open at a time. */
class FrameSequence
{
public:
    /** Reads every header. Throws a FileError if the files' frames are not alike, or if none is selected. */
    explicit FrameSequence(const SequenceOptions &options);

    /** Of the selected frames, as they are delivered. Its shape is kept only if they are all of one array. */
    const io::ImageLayout &layout() const;

    /** What messages call the files. */
    const std::string &name() const;
    const io::ImageLayout &first_file() const;
    /** Of all the files, selected or not. */
    size_t total_frames() const;
    const FrameRange &selected() const;

    /** Where a frame's channels lie among its pixels, but for opacity. */
    arm_compute::TensorInfo colour_info() const;

    /** Throws unless --frame may have this value. */
    void check_frame(size_t frame) const;

    /** The pixels of a frame, counted among the selected. */
    std::vector<uint8_t> read(size_t frame);

    /** The selection for the frames as they are delivered. Converting values could make them equal, so read() then
     *  judges them beforehand, and replaces those that are left out with one that this ignores.
     */
    arm_compute::Selection select(const arm_compute::Selection &of_stored_values);

    /** Reads all the selected frames. */
    io::ValueSpan finite_span();

private:
    std::vector<uint8_t> converted(const std::vector<uint8_t> &values, const io::SampleType &type);

    struct Source
    {
        std::string path;
        size_t first_frame;
        /** Of a pipe, which cannot be opened again. */
        std::shared_ptr<io::ImageReader> kept;
    };

    io::ReadOptions _read_options;
    std::string _name;
    std::vector<Source> _sources;
    size_t _total_frames{0};
    FrameRange _selected;
    io::ImageLayout _stored;
    io::ImageLayout _layout;
    std::shared_ptr<io::ImageReader> _open;
    std::optional<arm_compute::Selection> _judged_first;
    bool _has_overflowed{false};
};
} // namespace clstat::cli
