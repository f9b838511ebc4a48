#pragma once

#include "tools/clstat/input/FrameRange.h"
#include "tools/clstat/input/ShownImage.h"
#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::cli
{
/** The files that a name stands for. Tells the user of those in a folder that are passed over. */
std::vector<std::string> files_of(const std::string &name, const io::ReadOptions &options);

/** For reading a mask or labels beside the @p input. With --raw, a file of one byte for each pixel is taken as that. */
FrameOptions companion_options(const std::string &name, const FrameOptions &input);

/** How many elements a file adds to the first axis of a stack; nothing if it becomes one element of a new axis. */
std::optional<uint64_t> length_in_stack(const io::Description &file, io::AxisOrder order);

/** The frames of some files, one file after another, as one array. At most one regular file is open at a time. */
class FrameSequence
{
public:
    /** Reads every header. Throws a FileError if the files' frames are not alike, or if none is selected. */
    FrameSequence(const std::vector<std::string> &names, const FrameOptions &options);

    /** Of the selected frames, as they are delivered. */
    const io::ImageLayout &layout() const;
    /** Of all the files as one array, with every frame. */
    const io::Description &description() const;

    /** What messages call the files. */
    const std::string &name() const;
    /** With folders and numbered names expanded. */
    std::vector<std::string> files() const;
    const io::ImageLayout &first_file() const;
    /** How many stored planes make up a frame. */
    size_t planes() const;
    /** Of all the files, selected or not. */
    size_t total_frames() const;
    /** A slice of the first of frame_axes(). */
    const FrameRange &selected() const;

    /** Tells the user of the axes, if the files name one of depth, or planes of channels. */
    void report_axes() const;

    /** Whether any of the files has some. */
    bool has_bad_values() const;
    /** A value of their integer type that is bad in all the files, and so is no result; nothing if there is none. */
    std::optional<double> bad_integer() const;
    /** Tells the user of those: "FILE: <action> -9999, as <source> says<advice>". */
    void report_bad_values(const std::string &action, const std::string &advice) const;

    /** As ShownImage::read(), of a frame that is counted among the selected. */
    void read(const FrameRows &part, uint8_t *values, uint8_t *good = nullptr, const io::MayRound &may_round = {});
    /** For work that takes no selection: bad values become NaN. Throws a FileError at one that is an integer. */
    std::vector<uint8_t> read(size_t frame);

    /** Lets go of the open file and its decoder, until the next read. */
    void close();

    /** What leaves out the files' bad values as well; nothing if that takes a flag for each value. */
    std::optional<arm_compute::Selection> without_bad_values(const arm_compute::Selection &selection) const;

    /** The selection for the frames as they are delivered. Converting values could make them equal, so reading then
     *  judges them beforehand, and replaces those that are left out with one that this ignores.
     */
    arm_compute::Selection select(const arm_compute::Selection &of_stored_values);

private:
    struct Source
    {
        std::string path;
        size_t first_frame;
        ShownImage::Meaning meaning;
        /** Of a pipe, which cannot be opened again. */
        std::shared_ptr<ShownImage> kept;
    };

    void add_file(const std::string &path);
    void stack_up(const ShownImage &image);
    void check_alike(const ShownImage &image) const;
    void convert(const uint8_t *values, arm_compute::DataType stored_type, size_t count, uint8_t *destination);

    FrameOptions _options;
    std::string _name;
    std::vector<Source> _sources;
    size_t _total_frames{0};
    size_t _planes{1};
    FrameRange _selected;
    io::ImageLayout _stored;
    io::ImageLayout _layout;
    io::Description _description;
    /** Every file so far has three planes, and does not say whether they are colours. */
    bool _may_be_colours{true};
    bool _has_bad_values{false};
    std::shared_ptr<ShownImage> _open;
    std::optional<arm_compute::Selection> _judged_first;
    bool _has_overflowed{false};
};
} // namespace clstat::cli
