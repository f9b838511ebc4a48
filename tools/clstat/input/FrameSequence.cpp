#include "tools/clstat/input/FrameSequence.h"

#include "tools/clstat/output/Text.h"
#include "utils/OpenImage.h"

#include <algorithm>
#include <cstring>
#include <filesystem>

namespace clstat::cli
{
namespace
{
using arm_compute::DataType;

std::string describe_frames(const io::ImageLayout &layout)
{
    const std::string delivered = io::SampleType::of(layout.data_type).name();
    return std::to_string(layout.width) + "x" + std::to_string(layout.height) + " with " +
           counted(layout.channels, "channel") + " of " + layout.sample_type.name() +
           (layout.sample_type.data_type() == layout.data_type ? "" : ", read as " + delivered);
}

void check_alike(const io::ImageReader &image, const io::ImageLayout &first, const std::string &first_name)
{
    if (describe_frames(image.layout()) != describe_frames(first))
    {
        throw io::FileError(image.name(), "its frames are " + describe_frames(image.layout()) + " but those of " +
                                              first_name + " are " + describe_frames(first) +
                                              "; all frames must have one size and type");
    }
}

std::vector<uint8_t> to_floats(const std::vector<uint8_t> &values, const io::SampleType &type)
{
    std::vector<uint8_t> floats(values.size() / type.bytes * sizeof(float));
    for (size_t i = 0; i < values.size() / type.bytes; ++i)
    {
        const auto value = static_cast<float>(type.value_at(values.data(), i));
        std::memcpy(&floats[i * sizeof(float)], &value, sizeof(float));
    }
    return floats;
}
} // namespace

FrameSequence::FrameSequence(const SequenceOptions &options) : _read_options(options.read)
{
    for (const std::string &path : options.files)
    {
        _open = io::open_image(io::InputFile(path), _read_options);
        _stored = _sources.empty() ? _open->layout() : _stored;
        check_alike(*_open, _stored, options.files.front());
        _sources.push_back({path, _total_frames, std::filesystem::is_regular_file(path) ? nullptr : _open});
        _total_frames += _open->layout().frames;
    }
    const bool is_one_file = _sources.size() == 1;
    _name = options.files.front() + (is_one_file ? "" : " and the files after it");
    _selected = select_frames(_name, _total_frames, options.frames);

    _layout = _stored;
    _layout.frames = _selected.count;
    if (!is_one_file || _selected.count != _total_frames)
    {
        _layout.shape.reset();
    }
    if (options.as_f32)
    {
        _layout.data_type = DataType::F32;
        _layout.sample_type = io::SampleType::of(DataType::F32);
    }
    if (_layout.data_type == DataType::F64 && !options.takes_f64)
    {
        throw io::FileError(options.files.front(), "its " + _layout.sample_type.name() +
                                                       " values need 64 bits, which a patch search does not take; "
                                                       "--as f32 converts them");
    }
}

const io::ImageLayout &FrameSequence::layout() const
{
    return _layout;
}

const std::string &FrameSequence::name() const
{
    return _name;
}

const io::ImageLayout &FrameSequence::first_file() const
{
    return _stored;
}

size_t FrameSequence::total_frames() const
{
    return _total_frames;
}

const FrameRange &FrameSequence::selected() const
{
    return _selected;
}

arm_compute::TensorInfo FrameSequence::colour_info() const
{
    const size_t pixel = _layout.channels * arm_compute::data_size_from_type(_layout.data_type);
    arm_compute::TensorInfo info;
    info.init({_layout.width, _layout.height}, _layout.channels - (_layout.has_alpha ? 1 : 0), _layout.data_type,
              {pixel, pixel * _layout.width}, 0, _layout.frame_bytes());
    return info;
}

void FrameSequence::check_frame(size_t frame) const
{
    if (frame >= _layout.frames)
    {
        throw std::runtime_error("--frame is " + std::to_string(frame) + " but the input has " +
                                 counted(_layout.frames, "frame") + ", numbered from 0");
    }
}

std::vector<uint8_t> FrameSequence::read(size_t frame)
{
    const size_t number = _selected[frame];
    const Source &source = *std::prev(std::partition_point(
        _sources.begin(), _sources.end(), [number](const Source &s) { return s.first_frame <= number; }));
    if (_open->name() != source.path)
    {
        _open = source.kept ? source.kept : io::open_image(io::InputFile(source.path), _read_options);
        check_alike(*_open, _stored, _sources.front().path);
    }
    std::vector<uint8_t> pixels(_stored.frame_bytes());
    _open->read_frame(number - source.first_frame, pixels.data());
    return _layout.data_type == _stored.data_type ? pixels : to_floats(pixels, io::SampleType::of(_stored.data_type));
}
} // namespace clstat::cli
