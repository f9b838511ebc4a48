#pragma once

#include "tools/clstat/input/FrameRange.h"
#include "utils/ImageWriter.h"

#include <memory>
#include <string>
#include <vector>

namespace clstat::cli
{
/** Writes an array to one file, or if the name has %d or %03d in it, each frame to a file with its number there. */
class ArrayOutput
{
public:
    /** Frames have the given @p numbers if there are that many, and else count from 0. Nothing is touched yet. */
    ArrayOutput(const std::string &name, io::ArrayLayout array, const FrameRange &numbers);

    const std::vector<std::string> &paths() const;

    /** Throws a FileError if the format cannot hold the shape. */
    void check_format() const;

    /** Whether the format cannot hold the values, and would scale each frame's anew without a shared span. */
    bool maps_frames_apart() const;
    void share_span(const io::ValueSpan &span);

    /** Has the header say that @p value stands for no data. */
    void mark_as_bad(double value);

    /** Before anything is written. */
    io::ArrayLayout &array()
    {
        return _array;
    }

    /** Appends dense values. Of a sequence, each file but the last appears as soon as the next begins. */
    void write(const uint8_t *values, size_t count);

    /** As those of ImageWriter. The user is told if the format changed the values. */
    void close();
    void finish();

private:
    /** What one of the files holds. */
    io::ArrayLayout array_in(size_t file) const;

    io::ArrayLayout _array;
    /** The axes that count the files. */
    size_t _outer_axes{0};
    size_t _frames;
    std::vector<std::string> _paths;
    std::unique_ptr<io::ImageWriter> _writer;
    uint64_t _written{0};
    bool _has_notified{false};
};
} // namespace clstat::cli
