#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Estimates the noise in a frame, and leaves it on the device as a NoiseLevel. Its window is not used. */
class CLNoiseLevelKernel : public ICLKernel
{
    // The median of this many residuals is good to a third of a percent.
    static constexpr double enough_samples = 1 << 17;

public:
    /** @p scale is that of a search which takes in the frame, and @p bins has room for NoiseCounts. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *video, bool holds_integers,
                   const cl::Buffer &scale, const cl::Buffer &bins, const cl::Buffer &sigma)
    {
        CLBuildOptions options;
        add_element_options(options, video->info()->data_type());
        _count = GroupedKernel(compile_context, "count_residuals", options);
        _median = GroupedKernel(compile_context, "median_residual", options, 1);
        // Floats may come in any unit, and a median from wide bins would depend on it.
        _refines = is_data_type_float(video->info()->data_type()) && !holds_integers;
        if (_refines)
        {
            _refine = GroupedKernel(compile_context, "refine_median", options, 1);
        }
        _kernel = _count.get();
        _video = video;
        _scale = scale;
        _bins = bins;
        _sigma = sigma;
        configure_internal(Window());
    }

    void set_frame(size_t frame)
    {
        _frame = frame;
    }

    void run(const Window & /*window*/, cl::CommandQueue &queue) override
    {
        check_cl(queue.enqueueFillBuffer(_bins, cl_uint{0}, 0, sizeof(device::NoiseCounts)),
                 "clear the bins of a noise estimate");
        count(queue, false);
        _median.enqueue(queue, {1, 1, 1}, _bins, _scale, _sigma);
        if (_refines)
        {
            count(queue, true);
            _refine.enqueue(queue, {1, 1, 1}, _bins, _sigma);
        }
    }

private:
    void count(cl::CommandQueue &queue, bool is_second)
    {
        const size_t width = _video->info()->dimension(0);
        const size_t height = _video->info()->dimension(1);
        if (std::min(width, height) >= 3)
        {
            // An odd spacing does not lock on to a colour filter's pattern or a codec's blocks.
            const size_t spacing = static_cast<size_t>(std::sqrt(1.0 * width * height / enough_samples)) | 1;
            _count.enqueue(queue, {(width - 3) / spacing + 1, (height - 3) / spacing + 1, 1},
                           video_of(_video, {_frame, _frame + 1}), _video->cl_buffer(), static_cast<cl_int>(spacing),
                           _scale, _bins, cl_uint{is_second});
        }
    }

    GroupedKernel _count;
    GroupedKernel _median;
    GroupedKernel _refine;
    bool _refines{false};
    const ICLTensor *_video{nullptr};
    cl::Buffer _scale;
    cl::Buffer _bins;
    cl::Buffer _sigma;
    size_t _frame{0};
};
} // namespace clstat_v1
} // namespace arm_compute
