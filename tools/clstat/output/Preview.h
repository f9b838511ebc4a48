#pragma once

#include "tools/clstat/input/Stack.h"

#include <optional>
#include <string>
#include <vector>

namespace clstat::cli
{
/** The picture of --preview: an image with its contrast stretched, and in red the pixels where values were rejected. */
class Preview
{
public:
    /** The picture is the result of the stack's first @p line_frames, or without those its first frame. */
    Preview(std::string path, const Stack &stack, std::optional<size_t> line_frames);

    bool shows_result() const;

    /** Takes dense values, of which the picture is frame 0. */
    void add_values(const Box &box, const io::SampleType &type, const uint8_t *values);
    /** Takes dense flags of the stack. */
    void add_rejected(const Box &box, const uint8_t *flags);

    /** Reads the first frame if it is to be shown. */
    void write(Stack &stack);

private:
    arm_compute::ValueRange stretch() const;

    std::string _path;
    bool _shows_result;
    size_t _frames;
    /** A large image shows every so many pixels. */
    size_t _step;
    size_t _width;
    size_t _height;
    size_t _colours;
    std::vector<float> _values;
    /** In how many frames each pixel has a rejected value, up to 255. */
    std::vector<uint8_t> _marks;
};
} // namespace clstat::cli
