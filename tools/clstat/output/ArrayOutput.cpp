#include "tools/clstat/output/ArrayOutput.h"

#include "tools/clstat/output/Console.h"
#include "utils/CreateImage.h"
#include "utils/Derivation.h"
#include "utils/FileNames.h"
#include "utils/Shape.h"
#include "utils/Words.h"

#include <algorithm>
#include <utility>

namespace clstat::cli
{
ArrayOutput::ArrayOutput(const std::string &name, io::ArrayLayout array, const FrameRange &numbers)
    : _array(std::move(array)), _frames(_array.as_images().frames)
{
    const std::optional<io::NumberedName> pattern = io::NumberedName::parse(name);
    if (!pattern)
    {
        _paths = {name};
        return;
    }
    const std::vector<io::ArrayAxis> &axes = _array.description.axes;
    _outer_axes = axes.size() - std::min<size_t>(_array.has_channels ? 3 : 2, axes.size());
    // A frame keeps its planes of channels, if the format can hold them.
    if (_outer_axes > 0 && axes[_outer_axes - 1].name == io::AxisName::Channel && !io::holds_only_levels(name))
    {
        --_outer_axes;
    }
    const auto files = static_cast<size_t>(_array.values() / array_in(0).values());
    for (size_t file = 0; file < files; ++file)
    {
        _paths.push_back(pattern->with(numbers.count == files ? numbers[file] : file));
    }
}

io::ArrayLayout ArrayOutput::array_in(size_t file) const
{
    io::ArrayLayout array = _array;
    if (_outer_axes > 0)
    {
        io::Operation picking = io::Operation::keeping(_array.description);
        uint64_t rest = file;
        for (size_t axis = _outer_axes; axis-- > 0; rest /= _array.shape[axis])
        {
            picking.axes[axis] = {io::AxisChange::Kind::Reduced, rest % _array.shape[axis]};
        }
        array.description = io::derive(_array.description, picking);
        array.description.notices = _array.description.notices;
        array.description.bad = _array.description.bad;
        array.shape = io::shape_of(array.description.axes);
    }
    return array;
}

const std::vector<std::string> &ArrayOutput::paths() const
{
    return _paths;
}

void ArrayOutput::check_format() const
{
    const io::ArrayLayout array = array_in(0);
    const std::vector<io::ArrayAxis> &axes = array.description.axes;
    for (size_t i = 0; io::holds_only_levels(_paths[0]) && i + (array.has_channels ? 3 : 2) < axes.size(); ++i)
    {
        if (axes[i].name == io::AxisName::Channel && axes[i].size > 1)
        {
            throw io::FileError(_paths[0],
                                "the result has " + io::counted(axes[i].size, "channel") +
                                    ", which are no colours that this format can show; write .tif, .fits, .h5 "
                                    "or .npy, or a file for each plane with a name like plane%03d.png");
        }
    }
    io::create_image(_paths[0], array);
}

bool ArrayOutput::maps_frames_apart() const
{
    const auto type = _array.sample_type.data_type();
    return _frames > 1 && io::holds_only_levels(_paths[0]) && type != arm_compute::DataType::U8 &&
           type != arm_compute::DataType::U16;
}

void ArrayOutput::share_span(const io::ValueSpan &span)
{
    _array.shared_span = span;
}

void ArrayOutput::mark_as_bad(double value)
{
    _array.description.bad.values = {value};
}

void ArrayOutput::write(const uint8_t *values, size_t count)
{
    const uint64_t in_file = _array.values() / _paths.size();
    while (count > 0)
    {
        if (_written % in_file == 0)
        {
            finish();
            const auto file = static_cast<size_t>(_written / in_file);
            _writer = io::create_image(_paths.at(file), array_in(file));
        }
        const auto some = static_cast<size_t>(std::min<uint64_t>(count, in_file - _written % in_file));
        _writer->write(values, some);
        values += some * _array.sample_type.bytes;
        count -= some;
        _written += some;
    }
}

void ArrayOutput::close()
{
    _writer->close();
}

void ArrayOutput::finish()
{
    const std::optional<std::string> notice = _writer ? _writer->finish() : std::nullopt;
    _writer.reset();
    if (notice && !std::exchange(_has_notified, true))
    {
        report(*notice);
    }
}
} // namespace clstat::cli
