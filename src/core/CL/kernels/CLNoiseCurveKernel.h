#pragma once

#include "src/core/CL/cl_kernels/shared/noise.h"
#include "src/core/CL/kernels/CLPatchAverageKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Estimates the noise in a frame that has been searched, and leaves it on the device as a NoiseCurve. */
class CLNoiseCurveKernel
{
public:
    /** @p operands are those of the average that follows, and @p samples has room for NoiseSamples. */
    void configure(const CLCompileContext &compile_context, const CLPatchAverageKernel::Operands &operands,
                   const PatchSearchInfo &search, const TensorShape &unpadded, const cl::Buffer &samples)
    {
        const PatchSearchProblem problem(*operands.video->info(), search);
        const uint64_t queries = uint64_t{problem.columns} * problem.rows;
        const uint64_t count =
            std::min(unpadded[0], unpadded[1]) < 3 ? 0 : std::min<uint64_t>(queries, device::NOISE_SAMPLES);
        _job = {(queries << 16U) / std::max<uint64_t>(count, 1),
                average_job_of(problem, 0),
                as_int(unpadded[0]),
                as_int(unpadded[1]),
                static_cast<cl_uint>(count),
                0};
        _operands = operands;
        _samples = samples;

        const CLBuildOptions options = patch_options_of(problem);
        _measure = GroupedKernel(compile_context, kernels::measure_noise, options, 32);
        _origin = GroupedKernel(compile_context, kernels::choose_origin, options, 1);
        _levels = GroupedKernel(compile_context, kernels::measure_levels, options, 32);
        _by_level = GroupedKernel(compile_context, kernels::sort_by_level, {}, 32);
        _by_flatness = GroupedKernel(compile_context, kernels::sort_by_flatness, {}, 32);
        _medians = GroupedKernel(compile_context, kernels::take_medians, {}, 32);
        _fit = GroupedKernel(compile_context, kernels::fit_noise_curve, {}, 1);
    }

    /** @p own is the frame of the video that was searched for. A frame too small to measure leaves the curve alone. */
    void enqueue(cl::CommandQueue &queue, size_t own)
    {
        const size_t count = _job.samples;
        if (count == 0)
        {
            return;
        }
        _job.search.own = as_int(own);
        const cl::Buffer &frames = _operands.video->cl_buffer();
        _measure.enqueue(queue, {count, device::LEVEL, 1}, _job, frames, _operands.positions->cl_buffer(),
                         _operands.scale, _samples);
        _origin.enqueue(queue, {1, 1, 1}, _job, frames, _operands.scale, _samples, _operands.noise);
        _levels.enqueue(queue, {count, 1, 1}, _job, frames, _operands.noise, _samples);
        _by_level.enqueue(queue, {count, 1, 1}, _job.samples, _samples);
        constexpr size_t most_per_knot = size_t{2} * device::SAMPLES_PER_KNOT;
        _by_flatness.enqueue(queue, {most_per_knot, device::NOISE_KNOTS, 1}, _samples);
        _medians.enqueue(queue, {most_per_knot, device::NOISE_KNOTS, device::NOISE_MEASURES}, _samples);
        _fit.enqueue(queue, {1, 1, 1}, _samples, _operands.noise);
    }

private:
    GroupedKernel _measure;
    GroupedKernel _origin;
    GroupedKernel _levels;
    GroupedKernel _by_level;
    GroupedKernel _by_flatness;
    GroupedKernel _medians;
    GroupedKernel _fit;
    CLPatchAverageKernel::Operands _operands{};
    device::NoiseJob _job{};
    cl::Buffer _samples;
};
} // namespace clstat_v1
} // namespace arm_compute
