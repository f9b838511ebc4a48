#pragma once

#include "utils/ImageReader.h"
#include "utils/ImageWriter.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::cli
{
/** The files that a VideoOutput of this @p name writes. */
std::vector<std::string> frame_paths(const std::string &name, size_t first, size_t frames);

/** Writes frames in the type of the files that they came from: as one array, or as a file each.
 *
 * A name with %d or %03d in it stands for a file for each frame, with the frame's number in that place.
 */
class VideoOutput
{
public:
    /** For the frames of @p layout, numbered from @p first. Throws a FileError if they could not be written. */
    VideoOutput(const std::string &name, const io::ImageLayout &layout, size_t first,
                const std::vector<std::string> &inputs);

    /** Whether the format cannot hold the values, and would scale each frame's anew without a shared span. */
    bool maps_frames_apart() const;

    /** What each file holds. Its hints may be set before the first frame. */
    io::ArrayLayout &array();

    /** Takes the next frame, in the layout's data type. A file is completed with its last frame. */
    void write(const std::vector<uint8_t> &pixels);

private:
    io::ImageLayout _layout;
    std::vector<std::string> _paths;
    io::ArrayLayout _array;
    std::unique_ptr<io::ImageWriter> _writer;
    size_t _written{0};
};
} // namespace clstat::cli
