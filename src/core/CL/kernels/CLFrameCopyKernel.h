#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Copies frames into a video of the same type, mirroring them out to its size. Its window is not used. */
class CLFrameCopyKernel : public ICLKernel
{
public:
    void configure(const CLCompileContext &compile_context, const ICLTensor *target)
    {
        _target = target;
        _run = default_patch_search_tuning(compile_context.description()).runs.copied;
        CLBuildOptions options;
        options.add_option(define("RUN", _run));
        _copy = GroupedKernel(compile_context, kernels::copy_frames, options);
        _kernel = _copy.get();
        configure_internal(Window());
    }

    /** @p frames of @p source become the target's frames from @p first on. Both wrap around their tensors. */
    void set_frames(const ICLTensor *source, const FrameSpan &frames, size_t first)
    {
        _source = source;
        _frames = frames;
        _first = first;
    }

    void run(const Window & /*window*/, cl::CommandQueue &queue) override
    {
        const ITensorInfo &info = *_target->info();
        _copy.enqueue(queue, {divide_up(info.dimension(0), _run), info.dimension(1), _frames.count()},
                      video_of(_source, _frames), _source->cl_buffer(),
                      video_of(_target, {_first, _first + _frames.count()}), _target->cl_buffer(),
                      static_cast<cl_uint>(info.element_size()));
    }

private:
    GroupedKernel _copy;
    const ICLTensor *_source{nullptr};
    const ICLTensor *_target{nullptr};
    FrameSpan _frames;
    size_t _first{0};
    size_t _run{1};
};
} // namespace clstat_v1
} // namespace arm_compute
