#include "tools/clstat/output/Preview.h"

#include "utils/CreateImage.h"
#include "utils/FileNames.h"

#include <algorithm>
#include <cmath>

namespace clstat::cli
{
namespace
{
constexpr size_t longest_side = 4096;
// The share of the values that becomes black, and that becomes white.
constexpr double saturated = 0.005;
// More saturate if they lie this many times the MAD from the median, or bright sources would leave the rest black.
constexpr double widest = 9;
} // namespace

Preview::Preview(std::string path, const Stack &stack, std::optional<size_t> line_frames)
    : _path(std::move(path)), _shows_result(line_frames.has_value()), _frames(line_frames.value_or(1)),
      _step((std::max(stack.layout().width, stack.layout().height) + longest_side - 1) / longest_side),
      _width((stack.layout().width + _step - 1) / _step), _height((stack.layout().height + _step - 1) / _step),
      _colours(stack.layout().channels < 3 ? 1 : 3), _values(_width * _height * _colours), _marks(_width * _height)
{
    if (io::extension_of(_path) != ".png")
    {
        throw io::FileError(_path, "a preview is a PNG; the name must end in .png");
    }
}

bool Preview::shows_result() const
{
    return _shows_result;
}

void Preview::add_values(const Box &box, const io::SampleType &type, const uint8_t *values)
{
    size_t index = 0;
    for (size_t y = box.y.first; box.frames.first == 0 && y < box.y.end(); ++y)
    {
        for (size_t x = box.x.first; x < box.x.end(); ++x)
        {
            for (size_t channel = box.channels.first; channel < box.channels.end(); ++channel, ++index)
            {
                if (channel < _colours && x % _step == 0 && y % _step == 0)
                {
                    _values[(y / _step * _width + x / _step) * _colours + channel] =
                        static_cast<float>(type.value_at(values, index));
                }
            }
        }
    }
}

void Preview::add_rejected(const Box &box, const uint8_t *flags)
{
    const auto area = static_cast<size_t>(box.area());
    for (size_t frame = box.frames.first; frame < std::min(box.frames.end(), _frames); ++frame)
    {
        for (size_t i = 0; i < area; ++i, flags += box.channels.count)
        {
            if (std::count(flags, flags + box.channels.count, 0) != static_cast<ptrdiff_t>(box.channels.count))
            {
                uint8_t &mark =
                    _marks[(box.y.first + i / box.x.count) / _step * _width + (box.x.first + i % box.x.count) / _step];
                mark = static_cast<uint8_t>(std::min(mark + 1, UINT8_MAX));
            }
        }
    }
}

/** Of the pixels that will be seen: outliers in a frame are covered by their marks. */
arm_compute::ValueRange Preview::stretch() const
{
    std::vector<float> sample;
    const size_t stride = _values.size() / (size_t{1} << 20U) | 1U;
    for (size_t i = 0; i < _values.size(); i += stride)
    {
        sample.insert(sample.end(), std::isfinite(_values[i]) && (_shows_result || _marks[i / _colours] == 0) ? 1 : 0,
                      _values[i]);
    }
    if (sample.empty())
    {
        return {0, 1};
    }
    std::sort(sample.begin(), sample.end());
    const auto tail = static_cast<size_t>(saturated * static_cast<double>(sample.size()));
    const size_t skipped = sample[tail] < sample[sample.size() - 1 - tail] ? tail : 0;
    const arm_compute::ValueRange range{sample[skipped], sample[sample.size() - 1 - skipped]};

    const auto middle = sample.begin() + static_cast<ptrdiff_t>(sample.size() / 2);
    const float median = *middle;
    std::transform(sample.begin(), sample.end(), sample.begin(),
                   [median](float value) { return std::abs(value - median); });
    std::nth_element(sample.begin(), middle, sample.end());
    const double reach = *middle > 0 ? widest * *middle : HUGE_VAL;
    return {std::max(range.lower, median - reach), std::min(range.upper, median + reach)};
}

void Preview::write(Stack &stack)
{
    const io::SampleType type = io::SampleType::of(stack.layout().data_type);
    for (const io::Span &rows :
         _shows_result ? std::vector<io::Span>() : io::blocks_of(stack.box().y, stack.layout().row_bytes()))
    {
        const Box box = stack.box().with(Axis::Frame, {0, 1}).with(Axis::Y, rows);
        std::vector<uint8_t> values(rows.count * stack.layout().row_bytes());
        stack.read(box, values.data());
        add_values(box, type, values.data());
    }

    const auto [black, white] = stretch();
    const auto writer = io::create_image(_path, {{_height, _width, 3}, {}, true});
    std::vector<uint8_t> row(3 * _width);
    for (size_t y = 0; y < _height; ++y)
    {
        for (size_t i = 0; i < row.size(); ++i)
        {
            const size_t pixel = y * _width + i / 3;
            const double share =
                black < white ? (_values[pixel * _colours + i % _colours] - black) / (white - black) : 0.5;
            const double level = std::isnan(share) ? 0 : std::clamp(share, 0.0, 1.0);
            // A tint that grows with the share of frames lets the picture show through where few were rejected.
            const double red =
                _marks[pixel] == 0
                    ? 0
                    : std::min(0.25 + 1.5 * _marks[pixel] / static_cast<double>(std::min<size_t>(_frames, UINT8_MAX)),
                               1.0);
            row[i] = static_cast<uint8_t>(std::lround(UINT8_MAX * (level * (1 - red) + (i % 3 == 0 ? red : 0))));
        }
        writer->write(row.data(), row.size());
    }
    static_cast<void>(writer->finish());
}
} // namespace clstat::cli
