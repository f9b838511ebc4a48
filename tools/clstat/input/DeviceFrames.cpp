#include "tools/clstat/input/DeviceFrames.h"

#include "arm_compute/core/TensorInfo.h"

#include <algorithm>
#include <string>

namespace clstat::cli
{
using namespace arm_compute;

namespace
{
// Larger batches run no faster, and only take memory: for the pixels, and for each frame's exact totals.
constexpr uint64_t max_batch_bytes = uint64_t{256} << 20U;
constexpr uint64_t max_batch_frames = 4096;

TensorShape batch_shape(const io::ImageLayout &layout, size_t count)
{
    return {layout.width, layout.height, count};
}
} // namespace

size_t frames_per_batch(const io::ImageReader &image, const CLDeviceDescription &device)
{
    const uint64_t frame_bytes = image.layout().frame_bytes();
    if (frame_bytes > device.max_allocation_size)
    {
        throw io::FileError(image.name(), "one frame takes " + std::to_string(frame_bytes) + " bytes but " +
                                              device.name + " allocates at most " +
                                              std::to_string(device.max_allocation_size));
    }
    const uint64_t fitting = std::min(device.max_allocation_size, max_batch_bytes) / frame_bytes;
    return static_cast<size_t>(std::clamp<uint64_t>(fitting, 1, max_batch_frames));
}

DeviceFrames::DeviceFrames(CLRuntimeContext &context, const io::ImageLayout &layout, size_t count)
    : _frame_bytes(layout.frame_bytes()), _tensor(&context)
{
    // Allocating before any configure() keeps kernels from asking for padding.
    _tensor.allocator()->init(TensorInfo(batch_shape(layout, count), layout.channels, layout.data_type));
    _tensor.allocator()->allocate();
}

bool DeviceFrames::suits(const io::ImageLayout &layout, size_t count) const
{
    const TensorInfo &info = *_tensor.info();
    return info.tensor_shape() == batch_shape(layout, count) && info.num_channels() == layout.channels &&
           info.data_type() == layout.data_type;
}

void DeviceFrames::load(io::ImageReader &image, const FrameRange &frames)
{
    fill(frames, [&image](size_t frame, uint8_t *destination) { image.read_frame(frame, destination); });
}

void DeviceFrames::load(Mask &mask, const FrameRange &frames)
{
    fill(frames, [&mask](size_t frame, uint8_t *destination) { mask.read_frame(frame, destination); });
}

void DeviceFrames::fill(const FrameRange &frames, const std::function<void(size_t, uint8_t *)> &read_frame)
{
    _tensor.map();
    try
    {
        for (size_t i = 0; i < frames.count; ++i)
        {
            read_frame(frames[i], _tensor.buffer() + i * _frame_bytes);
        }
    }
    catch (...)
    {
        // The next file may use the tensor again.
        _tensor.unmap();
        throw;
    }
    _tensor.unmap();
}

const CLTensor *DeviceFrames::tensor() const
{
    return &_tensor;
}

DeviceMask::DeviceMask(CLRuntimeContext &context, Mask &mask, const io::ImageLayout &layout, size_t count) : _mask(mask)
{
    if (!mask.is_given())
    {
        return;
    }
    _frames.emplace(context, io::ImageLayout{layout.width, layout.height}, mask.is_per_frame() ? count : 1);
    if (!mask.is_per_frame())
    {
        _frames->load(mask, FrameRange());
    }
}

void DeviceMask::load(const FrameRange &frames)
{
    if (_mask.is_per_frame())
    {
        _frames->load(_mask, frames);
    }
}

const CLTensor *DeviceMask::tensor() const
{
    return _frames ? _frames->tensor() : nullptr;
}
} // namespace clstat::cli
