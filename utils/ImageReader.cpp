#include "utils/ImageReader.h"

#include "arm_compute/core/Utils.h"
#include "utils/Bytes.h"

#include <limits>
#include <utility>

namespace clstat::io
{
size_t ImageLayout::frame_bytes() const
{
    return frame_values() * arm_compute::data_size_from_type(data_type);
}

ImageReader::ImageReader(InputFile file) : _file(std::move(file))
{
}

const std::string &ImageReader::name() const
{
    return _file.name();
}

const ImageLayout &ImageReader::layout() const
{
    return _layout;
}

const InputFile &ImageReader::file() const
{
    return _file;
}

void ImageReader::set_layout(const ImageLayout &layout)
{
    const size_t value_size = arm_compute::data_size_from_type(layout.data_type);
    if (saturating_product({layout.width, layout.height, layout.channels, value_size}) >=
        std::numeric_limits<size_t>::max())
    {
        _file.fail("a frame of " + std::to_string(layout.width) + "x" + std::to_string(layout.height) +
                   " is more than this machine can address");
    }
    _layout = layout;
}

void ImageReader::read_frame(size_t frame, uint8_t *destination)
{
    if (frame >= _layout.frames)
    {
        _file.fail("there is no frame " + std::to_string(frame) + "; the last is " +
                   std::to_string(_layout.frames - 1));
    }
    decode(frame, destination);
}
} // namespace clstat::io
