#include "arm_compute/runtime/CL/CLFrameRing.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTransfers.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/runtime/CL/RingTensor.h"
#include "src/runtime/CL/video/FrameCopier.h"

#include <cstring>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr const char *name = "CLFrameRing";

std::vector<uint8_t> dense_copy(const uint8_t *first, const ITensorInfo &layout)
{
    const size_t pixel = layout.element_size();
    const size_t width = layout.dimension(0);
    const Strides &strides = layout.strides_in_bytes();
    const size_t run = strides[0] == pixel ? width : 1;
    std::vector<uint8_t> bytes(width * layout.dimension(1) * pixel);
    for (size_t y = 0; y < layout.dimension(1); ++y)
    {
        for (size_t x = 0; x < width; x += run)
        {
            std::memcpy(&bytes[(y * width + x) * pixel],
                        first + static_cast<std::ptrdiff_t>(y * strides[1] + x * strides[0]), run * pixel);
        }
    }
    return bytes;
}
} // namespace

struct CLFrameRing::Impl
{
    explicit Impl(CLRuntimeContext *context) : frames(context)
    {
    }

    void check_next(const ITensorInfo &info) const
    {
        ARM_COMPUTE_ERROR_ON_MSG(info.num_dimensions() == 0, name + std::string(": the frame has no shape yet"));
        ARM_COMPUTE_ERROR_THROW_ON(named(name, validate_output(&info, frame, "frame " + std::to_string(frames.end))));
        ARM_COMPUTE_ERROR_ON_MSG(frames.end == INT32_MAX,
                                 name + std::string(": frame numbers end below 2^31; call clear()"));
    }

    /** The oldest frame is given up first, since a push that fails may have overwritten some of it. */
    void make_room()
    {
        frames.first = frames.end + 1 - std::min(frames.end + 1, frames.capacity());
    }

    TensorInfo frame;
    RingTensor frames;
    std::optional<FrameCopier> copier;
};

CLFrameRing::CLFrameRing(const ITensorInfo &frame, size_t capacity, CLRuntimeContext *context)
    : _impl(std::make_unique<Impl>(context))
{
    ARM_COMPUTE_ERROR_THROW_ON(named(name, validate_video(&frame)));
    ARM_COMPUTE_ERROR_ON_MSG(frame.dimension(2) != 1,
                             name + (": the frame is " + describe_tensor(frame)) + "; it must be one image");
    ARM_COMPUTE_ERROR_ON_MSG(capacity == 0 || capacity > INT32_MAX,
                             name + (": the capacity is " + std::to_string(capacity)) + "; it must be 1 to 2^31 - 1");
    const TensorShape shape(frame.dimension(0), frame.dimension(1), capacity);
    _impl->frame.init(frame.tensor_shape(), frame.num_channels(), frame.data_type());
    _impl->frames.allocator()->init(TensorInfo(shape, frame.num_channels(), frame.data_type()));
    _impl->frames.allocator()->allocate();
    _impl->copier.emplace(scheduler_of(context), &_impl->frames);
}

CLFrameRing::~CLFrameRing() = default;

size_t CLFrameRing::push(const ICLTensor *frame)
{
    ARM_COMPUTE_ERROR_ON_MSG(frame == nullptr, name + std::string(": the frame is null"));
    _impl->check_next(*frame->info());
    CLScheduler &scheduler = scheduler_of(_impl->frames.context());
    ConfiguredTensor(frame, name + std::string(": the frame"), scheduler.context()).check_ready();
    _impl->make_room();
    _impl->copier->copy(frame, _impl->frames.end);
    return _impl->frames.end++;
}

size_t CLFrameRing::push(const void *buffer, const ITensorInfo &layout)
{
    ARM_COMPUTE_ERROR_ON_MSG(buffer == nullptr, name + std::string(": the frame is null"));
    _impl->check_next(layout);
    const uint8_t *first = static_cast<const uint8_t *>(buffer) + layout.offset_first_element_in_bytes();
    const auto is_dense = [&](size_t d)
    {
        return layout.dimension(d) == 1 || layout.strides_in_bytes()[d] == _impl->frame.strides_in_bytes()[d];
    };
    const std::vector<uint8_t> copy = is_dense(0) && is_dense(1) ? std::vector<uint8_t>() : dense_copy(first, layout);

    const size_t bytes = _impl->frame.total_size();
    _impl->make_room();
    copy_to_device(_impl->frames.cl_buffer(), _impl->frames.end % _impl->frames.capacity() * bytes,
                   copy.empty() ? first : copy.data(), bytes, _impl->frames.context());
    return _impl->frames.end++;
}

void CLFrameRing::clear()
{
    _impl->frames.first = 0;
    _impl->frames.end = 0;
}

size_t CLFrameRing::first_frame() const
{
    return _impl->frames.first;
}

size_t CLFrameRing::end_frame() const
{
    return _impl->frames.end;
}

const ICLTensor *CLFrameRing::tensor() const
{
    return &_impl->frames;
}
} // namespace clstat_v1
} // namespace arm_compute
