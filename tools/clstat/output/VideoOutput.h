#pragma once

#include "utils/ImageReader.h"
#include "utils/ImageWriter.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::cli
{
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

    /** Takes the next frame, in the layout's data type. A file is completed with its last frame. */
    void write(const std::vector<uint8_t> &pixels);

private:
    io::ImageLayout _layout;
    io::ArrayLayout _array;
    std::vector<std::string> _paths;
    std::unique_ptr<io::ImageWriter> _writer;
    size_t _written{0};
};
} // namespace clstat::cli
