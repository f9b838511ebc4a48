#include "tools/clstat/input/FrameSequence.h"

#include "tools/clstat/output/Console.h"
#include "utils/Bytes.h"
#include "utils/FileNames.h"
#include "utils/OpenImage.h"
#include "utils/Words.h"

#include <algorithm>
#include <cmath>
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
} // namespace

std::vector<std::string> files_of(const std::string &name, const io::ReadOptions &options)
{
    const io::FileList list = io::list_files(name, options);
    if (const size_t count = list.passed_over.size())
    {
        report(name + ": passing over " + io::counted(count, "file") + " with no image" +
               (count > 1 ? ", such as " : ": ") + list.passed_over[0]);
    }
    return list.files;
}

io::ReadOptions companion_options(const std::string &name, io::ReadOptions options)
{
    std::error_code ignored;
    if (auto &raw = options.raw; raw && std::filesystem::file_size(name, ignored) == uint64_t{raw->width} * raw->height)
    {
        raw = io::RawFormat::parse(io::size_text(raw->width, raw->height) + ",u8");
    }
    return options;
}

FrameSequence::FrameSequence(const std::vector<std::string> &names, const FrameOptions &options)
    : _options(options), _name(names.at(0) + (names.size() == 1 ? "" : " and the files after it"))
{
    for (const std::string &name : names)
    {
        for (const std::string &path : files_of(name, options.read))
        {
            add_file(path);
        }
    }
    _stored.data_type = options.wide_integers_as_f64 && _stored.sample_type.bytes == sizeof(int64_t)
                            ? DataType::F64
                            : _stored.data_type;
    _selected = select_frames(_name, _total_frames, options.frames);
    _layout = _stored;
    _layout.frames = _selected.count;
    if (_sources.size() > 1 || _selected.count != _total_frames)
    {
        _layout.axes.clear();
    }
    if (options.as_f32)
    {
        _layout.data_type = DataType::F32;
        _layout.sample_type = io::SampleType::of(DataType::F32);
    }
}

void FrameSequence::add_file(const std::string &path)
{
    _open.reset();
    _open = io::open_image(path, _options.read);
    const io::ImageLayout &own = _open->layout();
    if (_sources.empty())
    {
        _stored = own;
        _description = _open->description();
    }
    _stored.is_seekable = _stored.is_seekable && own.is_seekable;
    if (own.data_type != _stored.data_type && own.sample_type == _stored.sample_type)
    {
        // Each file's 64-bit integers are read as the narrowest type that holds its own.
        _stored.data_type = DataType::F64;
    }
    const bool is_pipe = path == "-" || !std::filesystem::is_regular_file(io::PartName(path).path);
    _sources.push_back({path, _total_frames, is_pipe ? _open : nullptr});
    _total_frames += own.frames;
    check_alike(*_open);
}

void FrameSequence::check_alike(const io::ImageReader &image) const
{
    const io::ImageLayout &own = image.layout();
    const bool only_types_differ =
        own.width == _stored.width && own.height == _stored.height && own.channels == _stored.channels;
    if (own.describe() != _stored.describe() && !(only_types_differ && _options.as_f32))
    {
        throw io::FileError(image.name(), "its frames are " + own.describe() + " but those of " +
                                              _sources.front().path + " are " + _stored.describe() +
                                              "; all frames must have one size and type" +
                                              (only_types_differ ? ", which --as f32 gives them" : ""));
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

std::vector<std::string> FrameSequence::files() const
{
    std::vector<std::string> paths(_sources.size());
    std::transform(_sources.begin(), _sources.end(), paths.begin(), [](const Source &source) { return source.path; });
    return paths;
}

const io::Description &FrameSequence::description() const
{
    return _description;
}

size_t FrameSequence::total_frames() const
{
    return _total_frames;
}

const FrameRange &FrameSequence::selected() const
{
    return _selected;
}

void FrameSequence::read_rows(size_t frame, io::Span rows, uint8_t *destination, const io::MayRound &may_round)
{
    const size_t number = _selected[frame];
    const Source &source = *std::prev(std::partition_point(
        _sources.begin(), _sources.end(), [number](const Source &s) { return s.first_frame <= number; }));
    if (!_open || _open->name() != source.path)
    {
        close();
        const std::shared_ptr<io::ImageReader> image =
            source.kept ? source.kept : io::open_image(source.path, _options.read);
        check_alike(*image);
        _open = image;
    }
    const io::ImageLayout &own = _open->layout();
    if (own.data_type == _layout.data_type && !_judged_first)
    {
        _open->read_rows(number - source.first_frame, rows, destination, may_round);
        return;
    }
    if (_layout.data_type != DataType::F32 && _layout.data_type != DataType::F64)
    {
        throw io::FileError(source.path, "it has changed since it was first read");
    }
    std::vector<uint8_t> stored(rows.count * own.row_bytes());
    _open->read_rows(number - source.first_frame, rows, stored.data(), _options.as_f32 ? [](size_t, double) { return true; } : may_round);
    convert(stored.data(), own.data_type, rows.count * own.width * own.channels, destination);
}

std::vector<uint8_t> FrameSequence::read(size_t frame)
{
    std::vector<uint8_t> pixels(_layout.frame_bytes());
    read_rows(frame, {0, _layout.height}, pixels.data());
    return pixels;
}

void FrameSequence::close()
{
    _open.reset();
}

arm_compute::Selection FrameSequence::select(const arm_compute::Selection &of_stored_values)
{
    if (!_options.as_f32 || !(of_stored_values.ignored_value || of_stored_values.valid_range))
    {
        return of_stored_values;
    }
    _judged_first = of_stored_values;
    arm_compute::Selection selection = of_stored_values;
    selection.ignored_value = left_out_mark;
    selection.valid_range.reset();
    return selection;
}

void FrameSequence::convert(const uint8_t *values, DataType stored_type, size_t count, uint8_t *destination)
{
    const io::SampleType type = io::SampleType::of(stored_type);
    for (size_t i = 0; i < count; ++i)
    {
        const double value = type.value_at(values, i);
        if (_layout.data_type == DataType::F64)
        {
            io::store(destination, i, value);
            continue;
        }
        auto narrow = static_cast<float>(value);
        if (_judged_first)
        {
            narrow = !is_selected(value, stored_type, *_judged_first) ? left_out_mark
                                                                      : (narrow == left_out_mark ? 0 : narrow);
        }
        if (std::isinf(narrow) && std::isfinite(value) && !std::exchange(_has_overflowed, true))
        {
            report("warning: " + _open->name() + ": --as f32 makes values beyond 3.4e38 infinite");
        }
        io::store(destination, i, narrow);
    }
}
} // namespace clstat::cli
