#include "src/runtime/CL/axis/LineClipping.h"

#include "src/core/order/Clipping.h"
#include "src/runtime/CL/axis/FrameCorrections.h"
#include "src/runtime/CL/axis/RankingEngine.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
constexpr size_t iterations_between_questions = most_unwatched_iterations + 1;
// At worst each one reads the lines again, and a launch must not take much longer than a pass does.
constexpr size_t most_iterations_in_a_launch = 10;

LineClip operation_of(const SigmaClipOutputs &outputs, const SigmaClipInfo &info, const FrameCorrection &correction)
{
    LineClip clip{info.center, info.spread};
    clip.median = outputs.median != nullptr;
    clip.marks_rejected = outputs.rejected != nullptr;
    clip.is_corrected = is_set(correction);
    clip.is_weighted = correction.weight.is_set();
    return clip;
}

class ClippingOfLines : public RankingEngine
{
public:
    ClippingOfLines(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors,
                    const SigmaClipOutputs &outputs, const SigmaClipInfo &info, const FrameCorrection &correction)
        : RankingEngine(setting, problem, tensors, operation_of(outputs, info, correction)),
          _by_mad(info.spread == ClipSpread::MAD), _by_rank(_by_mad || info.center == ClipCenter::Median),
          _needs_median(outputs.median != nullptr), _has_limit(info.max_iterations.has_value()),
          // Each iteration but the last rejects a value.
          _iterations(std::min<size_t>(info.max_iterations.value_or(UINT32_MAX), problem.length + 1))
    {
        const bool holds_reals = values_of(problem, _program.operation) == LineValues::Reals;
        // Segments come in many classes of length, whose lists would together take too much memory.
        const bool may_split = holds_reals && !_by_rank && !is_set(correction) && !problem.segments &&
                               std::min(info.sigma_lower, info.sigma_upper) >= _tuning.splitting.least_sigma;
        const bool is_brief = !_needs_median && _iterations <= most_iterations_in_a_launch;
        const Splits splits = may_split ? (is_brief ? Splits::Everything : Splits::Passes) : Splits::Nothing;
        configure_kernels(setting, {kernels::clip_strips, kernels::clip_lines, kernels::streamed_clip_step}, splits);

        if (is_set(correction))
        {
            _walk.table =
                _corrections
                    .emplace(setting, problem, StatisticsInputs{tensors.input, nullptr, tensors.mask}, info, correction)
                    .table();
        }
        const double factor = _by_mad ? deviations_per_mad : 1;
        device::LineParameters &parameters = _walk.parameters();
        parameters.ddof = info.ddof;
        parameters.clip.lower_sigma = _walk.real_of(info.sigma_lower * factor);
        parameters.clip.upper_sigma = _walk.real_of(info.sigma_upper * factor);
        parameters.clip.max_iterations = static_cast<cl_uint>(_iterations);
        parameters.clip.applies_last_bounds = info.final_mask == FinalMask::LastBounds ? 1 : 0;
    }

private:
    void start_run(cl::CommandQueue &queue) override
    {
        if (_corrections)
        {
            _corrections->enqueue(queue);
        }
    }

    void end_run() override
    {
        if (_corrections)
        {
            _corrections->check_medians();
        }
    }

    void enqueue_iteration(const Window &lines, cl::CommandQueue &queue)
    {
        constexpr size_t may_rest = 1;
        enqueue_pass(lines, queue);
        if (_by_rank)
        {
            enqueue_search(lines, queue, device::STEP_SEEK_MIDDLE, may_rest);
        }
        if (_by_mad)
        {
            enqueue_search(lines, queue, device::STEP_SEEK_DISTANCES);
        }
        enqueue_step(lines, queue, device::STEP_REJECT, may_rest);
    }

    /** Runs an iteration, waits, and returns whether any line took part in it. */
    bool iterate_and_wait(const Window &lines, cl::CommandQueue &queue)
    {
        cl_uint any_line = 0;
        check_cl(queue.enqueueFillBuffer(_walk.scratch, any_line, 0, sizeof(any_line)), "clear a flag");
        enqueue_iteration(lines, queue);
        check_cl(queue.enqueueReadBuffer(_walk.scratch, CL_TRUE, 0, sizeof(any_line), &any_line),
                 "finish an iteration of clipping");
        return any_line != 0;
    }

    void enqueue_streamed(const Window &lines, cl::CommandQueue &queue) override
    {
        for (size_t iteration = 0; iteration < _iterations; ++iteration)
        {
            if (_has_limit && (iteration + 1) % iterations_between_questions != 0)
            {
                enqueue_iteration(lines, queue);
            }
            else if (!iterate_and_wait(lines, queue))
            {
                break;
            }
        }
        enqueue_step(lines, queue, device::STEP_END_CLIPPING);
        enqueue_pass(lines, queue);
        if (_needs_median)
        {
            enqueue_search(lines, queue, device::STEP_SEEK_MIDDLE);
        }
        enqueue_step(lines, queue, device::STEP_STORE_RESULTS);
        if (_mark.is_window_configured())
        {
            _mark.run(lines, queue);
        }
    }

    bool _by_mad;
    bool _by_rank;
    bool _needs_median;
    bool _has_limit;
    size_t _iterations;
    std::optional<FrameCorrections> _corrections;
};

std::vector<OutputDemand> demands_of(const LineProblem &problem, const SigmaClipOutputInfos &outputs)
{
    const TensorShape shape = problem.output_shape();
    const DataType real =
        problem.result_type({outputs.mean, outputs.median, outputs.stddev, outputs.lower, outputs.upper});
    return {{"the output for means", outputs.mean, real, shape},
            {"the output for medians", outputs.median, real, shape},
            {"the output for deviations", outputs.stddev, real, shape},
            {"the output for counts", outputs.count, DataType::U32, shape},
            {"the output for lower bounds", outputs.lower, real, shape},
            {"the output for upper bounds", outputs.upper, real, shape},
            {"the output for rejected values", outputs.rejected, DataType::U8, problem.full_shape()}};
}
} // namespace

Status validate_line_clipping(const char *function_name, const ITensorInfo *input, const ITensorInfo *mask,
                              const ReductionAxes &axes, const SigmaClipOutputInfos &outputs, const SigmaClipInfo &info,
                              const FrameCorrection &correction, const std::optional<LineSegments> &segments)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_lines(function_name, input, mask, axes, info));
    ARM_COMPUTE_RETURN_ON_ERROR(validate_clipping(function_name, info));
    const LineProblem problem(*input, axes, info, segments);
    ARM_COMPUTE_RETURN_ON_ERROR(validate_correction(function_name, problem, correction));
    return validate_outputs(function_name, demands_of(problem, outputs), input->num_channels(), {input, mask});
}

std::unique_ptr<LineEngine> make_clipping_engine(const LineSetting &setting, const ICLTensor *input,
                                                 const ICLTensor *mask, const ReductionAxes &axes,
                                                 const SigmaClipOutputs &outputs, const SigmaClipInfo &info,
                                                 const FrameCorrection &correction)
{
    const auto &[mean, median, stddev, count, lower, upper, rejected] = outputs;
    const SigmaClipOutputInfos infos{info_of(mean),  info_of(median), info_of(stddev),  info_of(count),
                                     info_of(lower), info_of(upper),  info_of(rejected)};
    ARM_COMPUTE_ERROR_THROW_ON(validate_line_clipping(setting.function_name, info_of(input), info_of(mask), axes, infos,
                                                      info, correction, setting.segments));

    SigmaClipInfo omitting = info;
    omitting.selection.nan_policy = NanPolicy::Omit;
    const LineProblem problem(*input->info(), axes, omitting, setting.segments);
    const LineTensors tensors = adopt_outputs(input, mask,
                                              {{device::CLIPPED_MEAN, mean},
                                               {device::CLIPPED_MEDIAN, median},
                                               {device::CLIPPED_STDDEV, stddev},
                                               {device::CLIPPED_COUNT, count},
                                               {device::CLIPPED_LOWER, lower},
                                               {device::CLIPPED_UPPER, upper},
                                               {NumberedOutput::full, rejected}},
                                              demands_of(problem, infos));
    return std::make_unique<ClippingOfLines>(setting, problem, tensors, outputs, omitting, correction);
}
} // namespace clstat_v1
} // namespace arm_compute
