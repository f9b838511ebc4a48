#pragma once

#include "arm_compute/core/Utils.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Stands in for a video's NaN and infinities in a copy of it, and puts them back in a result. Integers need neither.
 */
class CLBadValuesKernel
{
public:
    void configure(const CLCompileContext &compile_context, const ICLTensor *video)
    {
        if (is_data_type_float(video->info()->data_type()))
        {
            _video = video;
            CLBuildOptions options;
            add_element_options(options, video->info()->data_type());
            _replace = GroupedKernel(compile_context, kernels::replace_bad_values, options);
        }
    }

    /** @p copy holds the video's @p frames, from its first on. */
    void fill(cl::CommandQueue &queue, const FrameSpan &frames, const ICLTensor *copy)
    {
        enqueue(queue, frames, copy, 0, false);
    }

    /** The frame's number wraps around @p result. */
    void restore(cl::CommandQueue &queue, size_t frame, const ICLTensor *result)
    {
        enqueue(queue, {frame, frame + 1}, result, frame, true);
    }

private:
    void enqueue(cl::CommandQueue &queue, const FrameSpan &frames, const ICLTensor *target, size_t first, bool restores)
    {
        if (_video != nullptr)
        {
            const ITensorInfo &info = *target->info();
            _replace.enqueue(queue, {info.dimension(0), info.dimension(1), frames.count()}, video_of(_video, frames),
                             _video->cl_buffer(), video_of(target, {first, first + frames.count()}),
                             target->cl_buffer(), cl_uint{restores});
        }
    }

    GroupedKernel _replace;
    const ICLTensor *_video{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute
