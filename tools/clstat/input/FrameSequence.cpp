#include "tools/clstat/input/FrameSequence.h"

#include "tools/clstat/input/AxisNames.h"
#include "tools/clstat/output/Console.h"
#include "utils/Bytes.h"
#include "utils/Derivation.h"
#include "utils/FileNames.h"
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
constexpr uint16_t half_nan = 0x7e00;

/** What must agree between the files of a stack: the axes from @p first to the rows, without those of size 1. */
std::vector<std::pair<io::AxisName, uint64_t>> inner_axes(const std::vector<io::ArrayAxis> &axes, size_t first)
{
    std::vector<std::pair<io::AxisName, uint64_t>> inner;
    for (size_t i = first; i < leading_axes(axes); ++i)
    {
        inner.insert(inner.end(), axes[i].size > 1 ? 1 : 0, {axes[i].name, axes[i].size});
    }
    return inner;
}

bool may_be_colours(const ShownImage &image)
{
    const std::vector<io::ArrayAxis> &axes = image.description().axes;
    return image.layout().channels == 1 && leading_axes(axes) == 1 && axes[0].name == io::AxisName::None &&
           axes[0].size == 3;
}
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

FrameOptions companion_options(const std::string &name, const FrameOptions &input)
{
    FrameOptions options{input.read};
    // It has no channels of its own, wherever the input has them.
    options.read.axis_order =
        input.read.axis_order == io::AxisOrder::FramesFirst ? io::AxisOrder::FramesFirst : io::AxisOrder::Guess;
    options.keeps_bad_values = input.keeps_bad_values;
    options.keeps_orientation = input.keeps_orientation;
    std::error_code ignored;
    if (auto &raw = options.read.raw;
        raw && std::filesystem::file_size(name, ignored) == uint64_t{raw->width} * raw->height)
    {
        raw = io::RawFormat::parse(io::size_text(raw->width, raw->height) + ",u8");
    }
    return options;
}

std::optional<uint64_t> length_in_stack(const io::Description &file, io::AxisOrder order)
{
    const io::AxisName first = file.axes.at(0).own_name();
    const bool goes_on = first == io::AxisName::None || first == io::AxisName::Time ||
                         (first == io::AxisName::Depth && order == io::AxisOrder::FramesFirst);
    return goes_on ? std::optional(file.axes[0].size) : std::nullopt;
}

FrameSequence::FrameSequence(const std::vector<std::string> &names, const FrameOptions &options)
    : _options(options), _name(names.at(0) + (names.size() == 1 ? "" : " and the files after it"))
{
    for (const std::string &name : names.size() > 1 ? io::without_linked(names, options.read) : names)
    {
        for (const std::string &path : files_of(name, options.read))
        {
            add_file(path);
        }
    }
    // From here on, files are only opened again.
    _options.read.omits_notices = true;
    _stored.data_type = options.wide_integers_as_f64 && _stored.sample_type.bytes == sizeof(int64_t)
                            ? DataType::F64
                            : _stored.data_type;
    if (_sources.size() > 1 && _may_be_colours && options.read.axis_order == io::AxisOrder::Guess)
    {
        throw io::FileError(_name, "each file has 3 planes, and does not say whether they are colours or frames; "
                                   "give --layout chw for colours, or --layout thw for frames");
    }
    const std::vector<size_t> counting = frame_axes(_description.axes);
    // Frames' numbers would not show what they count.
    counting.size() > 1 ? report_axes() : void();
    const auto length = static_cast<size_t>(counting.empty() ? 1 : _description.axes[counting[0]].size);
    _selected = select_frames(_name, length, options.frames, _total_frames / length);
    _layout = _stored;
    _layout.frames = _selected.count;
    if (options.as_f32)
    {
        _layout.data_type = DataType::F32;
        _layout.sample_type = io::SampleType::of(DataType::F32);
    }
}

void FrameSequence::add_file(const std::string &path)
{
    _open.reset();
    _open = std::make_shared<ShownImage>(path, _options);
    _open->report_notices();
    const io::ImageLayout &own = _open->layout();
    if (_sources.empty())
    {
        _stored = own;
        _planes = _open->planes();
        _description = _open->description();
    }
    else
    {
        check_alike(*_open);
        stack_up(*_open);
    }
    _has_bad_values = _has_bad_values || has_any(_open->description().bad);
    _may_be_colours = _may_be_colours && may_be_colours(*_open);
    _stored.is_seekable = _stored.is_seekable && own.is_seekable;
    if (own.data_type != _stored.data_type && own.sample_type == _stored.sample_type)
    {
        // Each file's 64-bit integers are read as the narrowest type that holds its own.
        _stored.data_type = DataType::F64;
    }
    const bool is_pipe = path == "-" || !std::filesystem::is_regular_file(io::PartName(path).path);
    _sources.push_back({path, _total_frames, _open->meaning(), is_pipe ? _open : nullptr});
    _total_frames += own.frames;
}

void FrameSequence::stack_up(const ShownImage &image)
{
    std::vector<io::ArrayAxis> &axes = _description.axes;
    if (_sources.size() == 1 && !length_in_stack(_description, _options.read.axis_order))
    {
        const bool has_time = std::any_of(
            axes.begin(), axes.end(), [](const io::ArrayAxis &axis) { return axis.own_name() == io::AxisName::Time; });
        // Plain images may as well be the slices of a volume.
        const bool is_time = !has_time && !frame_axes(axes).empty();
        axes.insert(axes.begin(), {is_time ? io::AxisName::Time : io::AxisName::None, 1});
    }
    io::Description next = image.description();
    if (!length_in_stack(next, _options.read.axis_order))
    {
        next.axes.insert(next.axes.begin(), io::ArrayAxis());
    }
    if (inner_axes(next.axes, 1) != inner_axes(axes, 1))
    {
        const bool has_depth = next.axes[1].name == io::AxisName::Depth || axes[1].name == io::AxisName::Depth;
        throw io::FileError(image.name(), "its axes " + axes_text(image.description().axes) +
                                              " do not fit those of the files before it, " + axes_text(axes) +
                                              (has_depth ? "; --layout thw lets their slices follow one another" : ""));
    }
    if (next.axes.size() != axes.size())
    {
        // They differ only in axes of size 1.
        const std::vector<io::ArrayAxis> own = std::exchange(next.axes, axes);
        next.axes[0] = own[0];
        for (auto axis = next.axes.begin() + 1; axis != next.axes.end(); ++axis)
        {
            const auto same = std::find_if(own.begin() + 1, own.end(),
                                           [&axis](const io::ArrayAxis &other)
                                           { return other.name == axis->name && other.size == axis->size; });
            axis->scale = same != own.end() ? same->scale : axis->scale;
        }
    }
    io::append(_description, next);
}

void FrameSequence::check_alike(const ShownImage &image) const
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

size_t FrameSequence::planes() const
{
    return _planes;
}

size_t FrameSequence::total_frames() const
{
    return _total_frames;
}

const FrameRange &FrameSequence::selected() const
{
    return _selected;
}

void FrameSequence::report_axes() const
{
    const std::vector<io::ArrayAxis> &axes = _description.axes;
    const bool has_depth = std::any_of(axes.begin(), axes.end(),
                                       [](const io::ArrayAxis &axis) { return axis.name == io::AxisName::Depth; });
    if ((has_depth || _planes > 1) && _options.read.axis_order == io::AxisOrder::Guess)
    {
        report_once(_name, "taking the axes " + axes_text(axes));
    }
}

bool FrameSequence::has_bad_values() const
{
    return _has_bad_values;
}

std::optional<double> FrameSequence::bad_integer() const
{
    const io::SampleType type = io::SampleType::of(_layout.data_type);
    std::vector<double> candidates = _sources[0].meaning.bad.values;
    candidates.insert(candidates.end(), {-1, type.highest(), type.lowest()});
    for (const double value : candidates)
    {
        const auto is_bad_in = [&](const Source &source)
        {
            return BadValueRule(source.meaning.bad, _layout.data_type).is_bad(value);
        };
        if (value == std::trunc(value) && value >= type.lowest() && value <= type.highest() &&
            std::all_of(_sources.begin(), _sources.end(), is_bad_in))
        {
            return value;
        }
    }
    return std::nullopt;
}

void FrameSequence::report_bad_values(const std::string &action, const std::string &advice) const
{
    for (const Source &source : _sources)
    {
        if (has_any(source.meaning.bad))
        {
            report_once(source.path, action + " " + bad_values_text(source.meaning.bad) + ", marked as bad by " +
                                         source.meaning.bad.source + advice);
        }
    }
}

void FrameSequence::read(const FrameRows &part, uint8_t *values, uint8_t *good, const io::MayRound &may_round)
{
    const size_t number = _selected[part.frame];
    const Source &source = *std::prev(std::partition_point(
        _sources.begin(), _sources.end(), [number](const Source &s) { return s.first_frame <= number; }));
    if (!_open || _open->name() != source.path)
    {
        close();
        const std::shared_ptr<ShownImage> image =
            source.kept ? source.kept : std::make_shared<ShownImage>(source.path, _options, &source.meaning);
        check_alike(*image);
        _open = image;
    }
    const io::ImageLayout &own = _open->layout();
    const FrameRows own_part{number - source.first_frame, part.rows, part.plane};
    const bool converts = own.data_type != _layout.data_type || _judged_first;
    const bool is_real = _layout.data_type == DataType::F32 || _layout.data_type == DataType::F64;
    if (own_part.frame >= own.frames || _open->planes() != _planes || (converts && !is_real))
    {
        throw io::FileError(source.path, "it has changed since it was first read");
    }
    if (!converts)
    {
        _open->read(own_part, values, good, may_round);
        return;
    }
    const size_t share = part.plane ? _planes : 1;
    std::vector<uint8_t> stored(part.rows.count * own.row_bytes() / share);
    _open->read(own_part, stored.data(), good, may_round);
    convert(stored.data(), own.data_type, part.rows.count * own.width * own.channels / share, values);
}

std::vector<uint8_t> FrameSequence::read(size_t frame)
{
    std::vector<uint8_t> pixels(_layout.frame_bytes());
    std::vector<uint8_t> good(_has_bad_values ? _layout.frame_values() : 0);
    read({frame, {0, _layout.height}}, pixels.data(), _has_bad_values ? good.data() : nullptr);
    for (auto bad = std::find(good.begin(), good.end(), 0); bad != good.end(); bad = std::find(bad + 1, good.end(), 0))
    {
        if (_layout.sample_type.is_integer())
        {
            throw io::FileError(_open->name(), "it has bad values, which only floats can keep apart here; "
                                               "--as f32 makes them NaN, and --keep-bad takes them as they are");
        }
        const auto index = static_cast<size_t>(bad - good.begin());
        _layout.data_type == DataType::F16 ? io::store(pixels.data(), index, half_nan)
                                           : _layout.sample_type.store_at(pixels.data(), index, std::nan(""));
    }
    return pixels;
}

void FrameSequence::close()
{
    _open.reset();
}

std::optional<arm_compute::Selection> FrameSequence::without_bad_values(const arm_compute::Selection &selection) const
{
    const io::BadValues &bad = _sources[0].meaning.bad;
    const bool is_shared = std::all_of(_sources.begin(), _sources.end(),
                                       [&bad](const Source &source) { return are_same(source.meaning.bad, bad); });
    return is_shared ? merged(selection, bad) : std::nullopt;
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
