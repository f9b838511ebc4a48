#pragma once

#include "tools/clstat/input/FrameRange.h"
#include "tools/clstat/Options.h"
#include "utils/ImageReader.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::cli
{
/** The files that a name stands for. Tells the user of those in a folder that are passed over. */
std::vector<std::string> files_of(const std::string &name, const io::ReadOptions &options);

/** For reading a mask or labels beside the input. With --raw, a file of one byte for each pixel is taken as that. */
io::ReadOptions companion_options(const std::string &name, io::ReadOptions options);

/** The frames of some files, one file after another, as one video. At most one regular file is open at a time. */
class FrameSequence
{
public:
    /** Reads every header. Throws a FileError if the files' frames are not alike, or if none is selected. */
    FrameSequence(const std::vector<std::string> &names, const FrameOptions &options);

    /** Of the selected frames, as they are delivered. Its shape is kept only if they are all of one array. */
    const io::ImageLayout &layout() const;

    /** What messages call the files. */
    const std::string &name() const;
    /** With folders and numbered names expanded. */
    std::vector<std::string> files() const;
    const io::ImageLayout &first_file() const;
    /** Of the first file. */
    const io::Description &description() const;
    /** Of all the files, selected or not. */
    size_t total_frames() const;
    const FrameRange &selected() const;

    /** Dense rows of a frame, counted among the selected. */
    void read_rows(size_t frame, io::Span rows, uint8_t *destination, const io::MayRound &may_round = {});
    std::vector<uint8_t> read(size_t frame);

    /** Lets go of the open file and its decoder, until the next read. */
    void close();

    /** The selection for the frames as they are delivered. Converting values could make them equal, so reading then
     *  judges them beforehand, and replaces those that are left out with one that this ignores.
     */
    arm_compute::Selection select(const arm_compute::Selection &of_stored_values);

private:
    void add_file(const std::string &path);
    void check_alike(const io::ImageReader &image) const;
    void convert(const uint8_t *values, arm_compute::DataType stored_type, size_t count, uint8_t *destination);

    struct Source
    {
        std::string path;
        size_t first_frame;
        /** Of a pipe, which cannot be opened again. */
        std::shared_ptr<io::ImageReader> kept;
    };

    FrameOptions _options;
    std::string _name;
    std::vector<Source> _sources;
    size_t _total_frames{0};
    FrameRange _selected;
    io::ImageLayout _stored;
    io::ImageLayout _layout;
    io::Description _description;
    std::shared_ptr<io::ImageReader> _open;
    std::optional<arm_compute::Selection> _judged_first;
    bool _has_overflowed{false};
};
} // namespace clstat::cli
