#include "src/runtime/CL/video/VideoFunction.h"

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/core/Helpers.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/runtime/CL/RingTensor.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
using std::to_string;

FrameSpan frames_held(const CLVideo &video)
{
    if (const CLFrameRing *ring = video.ring())
    {
        return {ring->first_frame(), ring->end_frame()};
    }
    if (const auto *slots = dynamic_cast<const RingTensor *>(video.tensor()))
    {
        const size_t used = std::min(slots->end, slots->capacity());
        ARM_COMPUTE_ERROR_ON_MSG(slots->end - slots->first < used,
                                 "CLFrameRing: a failed push has emptied a slot of its tensor, which is then no video; "
                                 "push a frame, or configure with the ring itself");
        return {0, used};
    }
    return {0, video.tensor()->info()->dimension(2)};
}

const CLCompileContext &VideoFunction::default_compile_context() const
{
    return scheduler_of(_context).compile_context();
}

void VideoFunction::fail(const std::string &cause) const
{
    throw_error(_name + (": " + cause));
}

void VideoFunction::check_configured(bool is_configured) const
{
    if (!is_configured)
    {
        fail("not configured; call configure() before run()");
    }
}

void VideoFunction::check_capacity(const CLVideo &video, uint64_t reach) const
{
    const size_t capacity = video.tensor()->info()->dimension(2);
    if (video.ring() != nullptr && capacity < reach)
    {
        fail("the ring has room for " + to_string(capacity) + " frames but the past, present and future ones are " +
             to_string(reach));
    }
}

void VideoFunction::check_fits(const CLCompileContext &compile_context, uint64_t bytes, const std::string &what) const
{
    const CLDeviceDescription &device = compile_context.description();
    if (bytes > std::min<uint64_t>(device.max_allocation_size, SIZE_MAX))
    {
        fail(what + " would take " + to_string(bytes) + " bytes but " + device.name + " allocates at most " +
             to_string(device.max_allocation_size) + "; use fewer frames, a longer step or a smaller region");
    }
}

void VideoFunction::initialise(const CLCompileContext &compile_context,
                               std::initializer_list<std::pair<ICLTensor *, TensorInfo>> outputs) const
{
    for (const auto &[tensor, info] : outputs)
    {
        if (tensor != nullptr)
        {
            check_fits(compile_context, info.total_size(), "an output of " + describe_tensor(info));
        }
    }
    for (const auto &[tensor, info] : outputs)
    {
        if (tensor != nullptr)
        {
            auto_init_if_empty(*tensor->info(), info.tensor_shape(), info.num_channels(), info.data_type());
        }
    }
}

FrameSpan VideoFunction::frames_around(const CLVideo &video, size_t frame, size_t past, size_t future) const
{
    const FrameSpan held = frames_held(video);
    if (frame >= held.end)
    {
        fail("there is no frame " + to_string(frame) + "; the number of frames " +
             (video.ring() != nullptr ? "pushed so far" : "in the video") + " is " + to_string(held.end));
    }
    const FrameSpan around{frame - std::min(frame, past), frame + 1 + std::min(future, held.end - 1 - frame)};
    if (around.first < held.first)
    {
        fail("frame " + to_string(frame) + " needs frame " + to_string(around.first) +
             " but the oldest in the ring is " + to_string(held.first) + "; run sooner, or use a larger ring");
    }
    return around;
}
} // namespace clstat_v1
} // namespace arm_compute
