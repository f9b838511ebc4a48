#include "src/core/CL/kernels/CLPatchStageKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/video/FillScratch.h"

#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
CLBuildOptions CLPatchStageKernel::layout_options(const PatchSearchPlan &plan)
{
    constexpr std::array<const char *, 5> names{"-DBYTES", "-DSHORTS", "-DWORDS", "-DFLOATS", "-DHALVES"};
    CLBuildOptions options;
    options.add_option(names.at(static_cast<size_t>(plan.arithmetic())));
    options.add_option(define("CHANNELS", plan.problem().channels));
    options.add_option_if(plan.has_wide_costs(), "-DWIDE_DISTANCES");
    options.add_option_if(plan.is_split(), "-DSPLIT");
    options.add_option_if(plan.is_packed(), "-DPACKED");
    options.add_option_if(plan.shares_tiles(), "-DSTRIPS");
    return options;
}

CLPatchStageKernel::CLPatchStageKernel(const CLCompileContext &compile_context, const PatchSearchPlan &plan)
    : _plan(plan)
{
    CLBuildOptions options = layout_options(plan);
    add_element_options(options, plan.problem().data_type);
    options.add_option(define("RUN", plan.tuning().runs.staged));
    if (!plan.is_split())
    {
        _stage = GroupedKernel(compile_context, kernels::stage_frames, options, 256);
    }
    if (plan.is_scaled())
    {
        _count = GroupedKernel(compile_context, kernels::count_difference_sizes, options, 256);
        _choose = GroupedKernel(compile_context, kernels::choose_scale, options, 1);
        _stage_scaled = GroupedKernel(compile_context, kernels::stage_scaled, options, 256);
    }
    if (plan.is_half())
    {
        _measure = GroupedKernel(compile_context, kernels::measure_range, options, 8);
    }
}

void CLPatchStageKernel::enqueue(cl::CommandQueue &queue, const device::PatchJob &job, const ICLTensor *video,
                                 const FrameSpan &frames, const cl::Buffer &staged, const cl::Buffer &range)
{
    const device::Video source = video_of(video, frames);
    const cl::Buffer &pixels = video->cl_buffer();
    const size_t width = _plan.problem().width;
    const size_t height = _plan.problem().height;
    if (_plan.is_half() || (_plan.is_scaled() && !std::exchange(_are_histograms_clear, false)))
    {
        fill_scratch(queue, range, 0, sizeof(device::VideoScale));
    }
    if (_plan.is_half())
    {
        constexpr size_t run = 128;
        _measure.enqueue(queue, {divide_up(width, run), height, frames.count()}, job, source, pixels, range,
                         as_int(run));
    }
    if (!_plan.is_split())
    {
        const size_t runs = divide_up<size_t>(_plan.rows_above() + height, _plan.tuning().runs.staged);
        _stage.enqueue(queue, {width, runs, frames.count()}, job, source, pixels, staged, range,
                       _plan.largest_half_difference(), as_int(_plan.rows_above()));
    }
    if (_plan.is_scaled())
    {
        constexpr size_t run = 64;
        const std::array<size_t, 3> runs{width, divide_up(height, run), frames.count()};
        _count.enqueue(queue, runs, job, source, pixels, range, as_int(run));
        _choose.enqueue(queue, {1, 1, 1}, range);
        _are_histograms_clear = true;
        _stage_scaled.enqueue(queue, runs, job, source, pixels, staged, range, as_int(run));
    }
}
} // namespace clstat_v1
} // namespace arm_compute
