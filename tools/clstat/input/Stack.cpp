#include "tools/clstat/input/Stack.h"

#include "tools/clstat/input/Scope.h"
#include "tools/clstat/Mapping.h"
#include "utils/Bytes.h"

#include <algorithm>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
SequenceOptions sequence_options(const StackOptions &options)
{
    SequenceOptions sequence{options.files, options.input.read, options.input.frames, options.as_f32};
    sequence.takes_f64 = true;
    return sequence;
}

io::ImageLayout cut_to(const ImageRegion &region, io::ImageLayout layout)
{
    layout.width = region.width;
    layout.height = region.height;
    layout.shape.reset();
    return layout;
}

/** Copies @p region of a dense frame that is @p width pixels wide. Returns the end of the copy. */
uint8_t *copy_region(const std::vector<uint8_t> &frame, size_t width, size_t pixel_size, const ImageRegion &region,
                     uint8_t *destination)
{
    for (size_t y = region.y; y < region.y + region.height; ++y)
    {
        destination = std::copy_n(&frame[(y * width + region.x) * pixel_size], region.width * pixel_size, destination);
    }
    return destination;
}

/** Allocating before any configure() keeps the rows dense. */
void allocate_dense(std::optional<CLTensor> &tensor, CLRuntimeContext &context, const TensorInfo &info)
{
    tensor.emplace(&context);
    tensor->allocator()->init(info);
    tensor->allocator()->allocate();
}
} // namespace

Stack::Stack(const StackOptions &options)
    : _options(options), _sequence(sequence_options(options)), _mask(options.input),
      _region(options.input.region.value_or(ImageRegion{0, 0, _sequence.layout().width, _sequence.layout().height})),
      _layout(cut_to(_region, _sequence.layout())), _axes(_sequence.first_file(), options.files.size(), _layout),
      _selection(_sequence.select(scope_for(_sequence.first_file(), options.input, RangeOf::Values).selection))
{
    io::ImageLayout whole = _sequence.first_file();
    whole.frames = _sequence.total_frames();
    check_scope(_sequence.name(), whole, options.input);
    _mask.check_against(_sequence.name(), whole);
}

const io::ImageLayout &Stack::layout() const
{
    return _layout;
}

const io::ImageLayout &Stack::whole_layout() const
{
    return _sequence.layout();
}

const std::string &Stack::name() const
{
    return _sequence.name();
}

const ArrayAxes &Stack::axes() const
{
    return _axes;
}

const FrameRange &Stack::frames() const
{
    return _sequence.selected();
}

std::vector<std::string> Stack::files() const
{
    std::vector<std::string> files = _options.files;
    files.push_back(_options.input.mask.value_or(""));
    files.push_back(_options.input.exclude.value_or(""));
    return files;
}

void Stack::allocate(CLRuntimeContext &context, const Reduction &reduced)
{
    const CLDeviceDescription &device = context.compile_context().description();
    if (const uint64_t size = io::saturating_product({_layout.frame_bytes(), _layout.frames});
        size > device.max_allocation_size)
    {
        throw io::FileError(_sequence.name(), "the selected frames take " + std::to_string(size) + " bytes but " +
                                                  device.name + " allocates at most " +
                                                  std::to_string(device.max_allocation_size) +
                                                  "; take a part with --roi or --frames");
    }

    const bool splits_pixels = reduced.includes(Axis::Channel);
    const auto shape = [&](size_t frames)
    {
        return splits_pixels ? TensorShape(_layout.channels, _layout.width, _layout.height, frames)
                             : TensorShape(_layout.width, _layout.height, frames);
    };
    allocate_dense(_tensor, context, {shape(_layout.frames), splits_pixels ? 1 : _layout.channels, _layout.data_type});
    if (_mask.is_given())
    {
        // A mask is shared beyond two dimensions only as a whole, and with the channels split a frame has three.
        const bool is_shared = !_mask.is_per_frame() && !splits_pixels;
        allocate_dense(_mask_tensor, context, {shape(is_shared ? 1 : _layout.frames), 1, DataType::U8});
    }
}

void Stack::load()
{
    const size_t pixel_size = _layout.channels * data_size_from_type(_layout.data_type);
    const Mapping mapping(*_tensor);
    uint8_t *next = _tensor->buffer();
    for (size_t frame = 0; frame < _layout.frames; ++frame)
    {
        next = copy_region(_sequence.read(frame), _sequence.layout().width, pixel_size, _region, next);
    }
    if (_mask_tensor)
    {
        load_mask();
    }
}

void Stack::load_mask()
{
    const io::ImageLayout &whole = _sequence.layout();
    const size_t copies = _layout.channels / _tensor->info()->num_channels();
    std::vector<uint8_t> flags(whole.width * whole.height);
    std::vector<uint8_t> cut(_region.width * _region.height);

    const Mapping mapping(*_mask_tensor);
    uint8_t *next = _mask_tensor->buffer();
    for (size_t frame = 0; frame < _mask_tensor->info()->total_size() / (cut.size() * copies); ++frame)
    {
        _mask.read_frame(frames()[frame], flags.data());
        copy_region(flags, whole.width, 1, _region, cut.data());
        for (const uint8_t flag : cut)
        {
            next = std::fill_n(next, copies, flag);
        }
    }
}

const CLTensor *Stack::tensor() const
{
    return &_tensor.value();
}

const CLTensor *Stack::mask() const
{
    return _mask_tensor ? &*_mask_tensor : nullptr;
}

ReductionScope Stack::scope() const
{
    return {_selection, std::nullopt};
}
} // namespace clstat::cli
