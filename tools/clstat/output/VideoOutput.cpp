#include "tools/clstat/output/VideoOutput.h"

#include "tools/clstat/output/Console.h"
#include "utils/CreateImage.h"

#include <algorithm>
#include <optional>

namespace clstat::cli
{
namespace
{
/** @p name with @p number in place of its first %d, or %0Nd for N from 1 to 9; nothing if it has neither. */
std::optional<std::string> numbered(std::string name, size_t number)
{
    for (size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1))
    {
        const std::string rest = name.substr(at + 1, 3);
        const bool is_padded = rest.size() == 3 && rest[0] == '0' && rest[1] > '0' && rest[1] <= '9' && rest[2] == 'd';
        if (is_padded || rest[0] == 'd')
        {
            std::string digits = std::to_string(number);
            const size_t width = is_padded ? rest[1] - '0' : 0;
            digits.insert(0, width - std::min(width, digits.size()), '0');
            return name.replace(at, is_padded ? 4 : 2, digits);
        }
    }
    return std::nullopt;
}

io::ArrayLayout array_of(const io::ImageLayout &layout, size_t frames)
{
    io::ArrayLayout array{{layout.height, layout.width}, layout.sample_type, layout.channels > 1};
    if (array.has_channels)
    {
        array.shape.push_back(layout.channels);
    }
    if (frames > 1)
    {
        array.shape.insert(array.shape.begin(), frames);
    }
    return array;
}
} // namespace

std::vector<std::string> frame_paths(const std::string &name, size_t first, size_t frames)
{
    std::vector<std::string> paths;
    for (size_t i = 0; i < (numbered(name, 0) ? frames : 1); ++i)
    {
        paths.push_back(numbered(name, first + i).value_or(name));
    }
    return paths;
}

VideoOutput::VideoOutput(const std::string &name, const io::ImageLayout &layout, size_t first,
                         const std::vector<std::string> &inputs)
    : _layout(layout), _paths(frame_paths(name, first, layout.frames))
{
    const bool is_sequence = numbered(name, 0).has_value();

    io::check_outputs(_paths, inputs);

    _array = array_of(layout, is_sequence ? 1 : layout.frames);
    if (!is_sequence && io::extension_of(name) == ".npy")
    {
        _array.shape = layout.shape.value_or(_array.shape);
    }
    else if (!is_sequence && layout.frames > 1)
    {
        throw io::FileError(name, "this format holds one image, but there are " + std::to_string(layout.frames) +
                                      " frames; write .npy, or a file for each with a name like frame%03d.png");
    }
}

bool VideoOutput::maps_frames_apart() const
{
    const auto type = _layout.sample_type.data_type();
    return _paths.size() > 1 && io::extension_of(_paths[0]) != ".npy" && type != arm_compute::DataType::U8 &&
           type != arm_compute::DataType::U16;
}

io::ArrayLayout &VideoOutput::array()
{
    return _array;
}

void VideoOutput::write(const std::vector<uint8_t> &pixels)
{
    if (!_writer)
    {
        _writer = io::create_image(_paths.at(_written), _array);
    }
    const size_t count = _layout.frame_values();
    if (_layout.sample_type.data_type() == _layout.data_type)
    {
        _writer->write(pixels.data(), count);
    }
    else
    {
        // 64-bit integers were read as narrower ones.
        std::vector<int64_t> wide(count);
        const io::SampleType type = io::SampleType::of(_layout.data_type);
        for (size_t i = 0; i < count; ++i)
        {
            wide[i] = static_cast<int64_t>(type.value_at(pixels.data(), i));
        }
        _writer->write(wide.data(), count);
    }

    if (++_written == _layout.frames || _paths.size() > 1)
    {
        if (const std::optional<std::string> notice = _writer->finish())
        {
            report(*notice);
        }
        _writer.reset();
    }
}
} // namespace clstat::cli
