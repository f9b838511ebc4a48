#include "tools/clstat/commands/Luma.h"

#include "arm_compute/core/Utils.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/functions/CLCameraStatistics.h"
#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "tools/clstat/input/BadValueRule.h"
#include "tools/clstat/output/Progress.h"
#include "utils/FileError.h"
#include "utils/Words.h"

#include <cmath>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
/** The luma image has 16 bits of fraction. */
constexpr double steps_per_level = 65536;

void import_into(CLTensor &tensor, const TensorInfo &info, const CLBlock &block)
{
    tensor.allocator()->init(info);
    tensor.allocator()->import_memory(block.buffer).throw_if_error();
}
} // namespace

LumaCounter::LumaCounter(CLRuntimeContext &context, const HistOptions &options, Stack &stack, const Budget &budget)
    : _context(context), _stack(stack), _transfers(&context, 0), _bins(options.bins)
{
    const io::ImageLayout &layout = stack.layout();
    const std::optional<io::RawFormat> &raw = options.input.read.raw;
    const BayerFormat *const bayer = raw && raw->bayer ? &*raw->bayer : nullptr;
    const bool has_colours = layout.channels == (layout.has_alpha ? 4 : 3) || bayer != nullptr;
    if ((layout.data_type != DataType::U8 && layout.data_type != DataType::U16) ||
        !(has_colours || layout.channels == (layout.has_alpha ? 2 : 1)))
    {
        throw io::FileError(stack.name(), "--luma takes grey, RGB or Bayer pixels of uint8 or uint16, but these have " +
                                              io::counted(layout.channels, "channel") + " of " +
                                              layout.sample_type.name());
    }
    _camera.bins = 0;
    if (bayer != nullptr)
    {
        _camera.weights = {0.299, 0.2935, 0.2935, 0.114};
    }
    const size_t value_bytes = data_size_from_type(layout.data_type);
    _range = options.range.value_or(
        ValueRange{0, std::ldexp(1, static_cast<int>(bayer != nullptr ? bayer->bits : 8 * value_bytes))});

    // The values twice, their flags, the mask twice, and the luma.
    const uint64_t row_bytes = uint64_t{layout.width} * (layout.channels * (2 * value_bytes + 1) + 6);
    budget.require(stack.name(), "a row", row_bytes, row_bytes);
    constexpr uint64_t most_bytes = uint64_t{1} << 27U;
    _band_rows =
        static_cast<size_t>(std::clamp<uint64_t>(std::min(budget.limit() / 2, most_bytes) / row_bytes, 1, 65535));
}

std::vector<uint8_t> LumaCounter::read(const Box &box, std::vector<uint8_t> &values)
{
    const io::ImageLayout &layout = _stack.layout();
    const Selection &selection = _stack.selection();
    const bool is_judged = selection.valid_range || selection.ignored_value;
    const auto count = static_cast<size_t>(box.values());
    values.resize(count * data_size_from_type(layout.data_type));
    if (!is_judged && !_stack.has_mask() && !_stack.flags_bad_values())
    {
        _stack.read(box, values.data());
        return {};
    }
    std::vector<uint8_t> flags(count);
    _stack.read_mask(box, flags.data());
    _stack.read(box, values.data(), flags.data());
    select_whole_pixels(values.data(), flags.data(), count, layout, selection);
    std::vector<uint8_t> mask(box.area());
    for (size_t i = 0; i < mask.size(); ++i)
    {
        mask[i] = flags[i * layout.channels];
    }
    return mask;
}

std::vector<uint64_t> LumaCounter::count_box(const Box &box)
{
    std::vector<uint8_t> values;
    const std::vector<uint8_t> flags = read(box, values);
    const TensorShape shape(box.x.count, box.y.count);
    const std::array blocks{_transfers.input(values.data(), values.size()),
                            _transfers.input(flags.data(), flags.size())};
    CLTensor pixels(&_context);
    CLTensor mask(&_context);
    CLTensor luma(&_context);
    import_into(pixels, TensorInfo(shape, box.channels.count, _stack.layout().data_type), *blocks[0]);
    if (!flags.empty())
    {
        import_into(mask, TensorInfo(shape, 1, DataType::U8), *blocks[1]);
    }
    luma.allocator()->init(TensorInfo(shape, 1, DataType::U32));

    CLCameraStatistics camera(&_context);
    camera.configure(&pixels, &luma, _camera);
    CLHistogram histogram(&_context);
    histogram.configure(
        &luma, flags.empty() ? nullptr : &mask,
        HistogramInfo(_bins, ValueRange{_range.lower * steps_per_level, _range.upper * steps_per_level}));
    luma.allocator()->allocate();
    camera.run();
    return histogram.run_async().result()[0].counts();
}

Counts LumaCounter::count(io::Span frames)
{
    std::vector<uint64_t> total(_bins);
    const size_t height = _stack.layout().height;
    Progress progress("counting", frames.count);
    for (size_t frame = frames.first; frame < frames.end(); ++frame, progress.advance())
    {
        for (size_t top = 0; top < height; top += _band_rows)
        {
            const io::Span rows{top, std::min(_band_rows, height - top)};
            const std::vector<uint64_t> counts =
                count_box(_stack.box().with(Axis::Frame, {frame, 1}).with(Axis::Y, rows));
            std::transform(counts.begin(), counts.end(), total.begin(), total.begin(), std::plus<>());
        }
    }
    Counts counts;
    counts.add(ChannelHistogram(std::move(total), _range));
    return counts;
}
} // namespace clstat::cli
