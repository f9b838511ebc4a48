#include "tools/clstat/input/Companion.h"

#include "arm_compute/runtime/CL/CLTransfers.h"
#include "utils/FileError.h"
#include "utils/fits/Parts.h"

#include <cmath>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
std::optional<double> exposure_in(const io::fits::Header &header)
{
    for (const char *keyword : {"EXPTIME", "EXPOSURE", "XPOSURE", "EXP_TIME"})
    {
        if (const std::optional<double> time = header.number(keyword))
        {
            return time;
        }
    }
    return std::nullopt;
}

InputOptions options_beside(const InputOptions &input)
{
    InputOptions own;
    own.read.axis_order = input.read.axis_order;
    own.keeps_bad_values = input.keeps_bad_values;
    own.keeps_orientation = input.keeps_orientation;
    own.memory_limit = input.memory_limit;
    own.region = input.region;
    return own;
}
} // namespace

std::vector<std::optional<double>> exposures_of(Stack &stack)
{
    const io::Description &description = stack.sequence().description();
    const io::ImageLayout &whole = stack.whole_layout();
    std::vector<std::optional<double>> times(stack.layout().frames, exposure_in(io::fits::Header(description.cards)));
    for (size_t frame = 0; description.parts != nullptr && frame < times.size(); ++frame)
    {
        const uint64_t first_value = uint64_t{stack.frame_number(frame)} * whole.width * whole.height * whole.channels;
        const size_t part = description.parts->holding(first_value);
        times[frame] = part < description.parts->size() ? exposure_in(description.parts->header(part)) : std::nullopt;
    }
    return times;
}

Companion::Companion(const std::string &option, const std::string &path, const Stack &frames, const InputOptions &input,
                     bool may_be_stack)
    : _stack({path}, options_beside(input), _no_mask)
{
    const io::ImageLayout &own = _stack.whole_layout();
    const io::ImageLayout &needed = frames.whole_layout();
    if (own.width != needed.width || own.height != needed.height ||
        (own.channels != 1 && own.channels != needed.channels))
    {
        throw io::FileError(path, "it is " + own.describe() + " but the frames are " + needed.describe() + "; " +
                                      option + " must have their size");
    }
    if (_stack.layout().frames != 1 && !(may_be_stack && _stack.layout().frames == frames.layout().frames))
    {
        throw io::FileError(path, "it has " + std::to_string(_stack.layout().frames) + " frames but " + option +
                                      " takes one" +
                                      (may_be_stack ? ", or one for each that is combined" : "; combine them first"));
    }
}

const ICLTensor *Companion::load(CLRuntimeContext &context, const Box &box, DataType real)
{
    const Box part = _stack.box().with(Axis::Y, box.y);
    const DataType stored = _stack.layout().data_type;
    const io::SampleType from = io::SampleType::of(stored);
    const io::SampleType to = io::SampleType::of(real);
    std::vector<uint8_t> values(part.values() * from.bytes);
    std::vector<uint8_t> is_good(part.values(), 1);
    _stack.read(part, values.data(), is_good.data());

    const size_t channels = part.channels.count;
    std::vector<uint8_t> reals(part.values() / channels * to.bytes);
    for (size_t i = 0, at = channels == 1 ? 0 : box.channels.first; at < is_good.size(); ++i, at += channels)
    {
        const double value = from.value_at(values.data(), at);
        to.store_at(reals.data(), i, is_good[at] != 0 && is_selected(value, stored, _stack.selection()) ? value : NAN);
    }
    _tensor.emplace(&context).allocator()->init(
        TensorInfo(TensorShape(part.x.count, part.y.count, part.frames.count), 1, real));
    _tensor->allocator()->allocate();
    copy_to_device(_tensor->cl_buffer(), 0, reals.data(), reals.size(), &context);
    return &*_tensor;
}
} // namespace clstat::cli
