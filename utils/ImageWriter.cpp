#include "utils/ImageWriter.h"

#include "utils/Shape.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace clstat::io
{
void ValueSpan::include(double value)
{
    if (std::isfinite(value))
    {
        lowest = std::min(lowest, value);
        highest = std::max(highest, value);
    }
}

uint64_t ArrayLayout::values() const
{
    return count_values(shape);
}

ImageWriter::ImageWriter(std::string path, ArrayLayout layout) : _file(std::move(path)), _layout(std::move(layout))
{
}

const ArrayLayout &ImageWriter::layout() const
{
    return _layout;
}

OutputFile &ImageWriter::file()
{
    return _file;
}

void ImageWriter::write(const void *values, size_t count)
{
    if (count > _layout.values() - _written)
    {
        _file.fail("more values were given than an array of shape " + shape_text(_layout.shape) + " holds");
    }
    encode(static_cast<const uint8_t *>(values), count);
    _written += count;
}

std::optional<std::string> ImageWriter::finish()
{
    if (_written != _layout.values())
    {
        _file.fail("only " + std::to_string(_written) + " values were given for an array of shape " +
                   shape_text(_layout.shape));
    }
    const std::optional<std::string> conversion = end();
    _file.commit();
    return conversion ? std::optional(_file.name() + ": " + *conversion) : std::nullopt;
}
} // namespace clstat::io
