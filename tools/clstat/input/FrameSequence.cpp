#include "tools/clstat/input/FrameSequence.h"

#include "tools/clstat/output/Console.h"
#include "tools/clstat/output/Text.h"
#include "utils/OpenImage.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <limits>
#include <utility>

namespace clstat::cli
{
namespace
{
using arm_compute::DataType;

// The least that a true value can lose by making way for it.
constexpr float left_out_mark = -std::numeric_limits<float>::denorm_min();

std::string describe_frames(const io::ImageLayout &layout)
{

    return size_text(layout.width, layout.height) + " with " + counted(layout.channels, "channel") + " of " +
           layout.sample_type.name();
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

bool is_left_out(double value, const arm_compute::Selection &selection)
{
    const auto &ignored = selection.ignored_value;
    const auto &range = selection.valid_range;
    return (ignored && (value == *ignored || (std::isnan(value) && std::isnan(*ignored)))) ||
           (range && !(value >= range->lower && value <= range->upper));
}
} // namespace

FrameSequence::FrameSequence(const SequenceOptions &options) : _read_options(options.read)
{
    for (const std::string &path : options.files)
    {
        _open = io::open_image(io::InputFile(path), _read_options);
        _stored = _sources.empty() ? _open->layout() : _stored;
        if (_open->layout().data_type != _stored.data_type && _stored.sample_type.is_integer())
        {
            // Each file's 64-bit integers are read as the narrowest type that holds its own.
            _stored.data_type = _stored.sample_type.bytes == sizeof(int64_t) ? DataType::F64 : _stored.data_type;
        }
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
    const io::ImageLayout &own = _open->layout();
    std::vector<uint8_t> pixels(own.frame_bytes());
    _open->read_frame(number - source.first_frame, pixels.data());
    if (own.data_type == _layout.data_type)
    {
        return pixels;
    }
    if (_layout.data_type != DataType::F32 && _layout.data_type != DataType::F64)
    {
        throw io::FileError(source.path, "it has changed since it was first read");
    }
    return converted(pixels, io::SampleType::of(own.data_type));
}

arm_compute::Selection FrameSequence::select(const arm_compute::Selection &of_stored_values)
{
    if (_layout.data_type == _stored.data_type || !(of_stored_values.ignored_value || of_stored_values.valid_range))
    {
        return of_stored_values;
    }
    _judged_first = of_stored_values;
    arm_compute::Selection selection = of_stored_values;
    selection.ignored_value = left_out_mark;
    selection.valid_range.reset();
    return selection;
}

std::vector<uint8_t> FrameSequence::converted(const std::vector<uint8_t> &values, const io::SampleType &type)
{
    std::vector<uint8_t> result(_layout.frame_bytes());
    for (size_t i = 0; i < _layout.frame_values(); ++i)
    {
        const double value = type.value_at(values.data(), i);
        if (_layout.data_type == DataType::F64)
        {
            std::memcpy(&result[i * sizeof(value)], &value, sizeof(value));
            continue;
        }
        auto narrow = static_cast<float>(value);
        if (_judged_first)
        {
            narrow = is_left_out(value, *_judged_first) ? left_out_mark : (narrow == left_out_mark ? 0 : narrow);
        }
        if (std::isinf(narrow) && std::isfinite(value) && !std::exchange(_has_overflowed, true))
        {
            report("warning: " + _open->name() + ": --as f32 makes values beyond 3.4e38 infinite");
        }
        std::memcpy(&result[i * sizeof(narrow)], &narrow, sizeof(narrow));
    }
    return result;
}

io::ValueSpan FrameSequence::finite_span()
{
    const io::SampleType type = io::SampleType::of(_layout.data_type);
    io::ValueSpan span;
    for (size_t frame = 0; frame < _layout.frames; ++frame)
    {
        const std::vector<uint8_t> values = read(frame);
        for (size_t i = 0; i < _layout.frame_values(); ++i)
        {
            span.include(type.value_at(values.data(), i));
        }
    }
    return span;
}
} // namespace clstat::cli
