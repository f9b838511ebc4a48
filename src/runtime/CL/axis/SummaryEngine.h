#pragma once

#include "src/runtime/CL/axis/LineEngine.h"

#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
/** One pass over every line, by cl_kernels/axis_summary.cl; and perhaps a second that normalises. */
class SummaryEngine : public LineEngine
{
public:
    SummaryEngine(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors,
                  const LineSummary &summary)
        : LineEngine(setting, problem, tensors, summary)
    {
        if (const auto plan = plan_summary_strips(problem, *tensors.input->info(), info_of(tensors.mask), summary,
                                                  setting.compile_context.description(), _tuning))
        {
            configure_pass(setting.compile_context, kernels::summarise_lines, kernels::fold_lines,
                           ItemShape::of(plan->strips), plan->tiling);
            allocate_scratch(setting.context, 0, 0);
            return;
        }
        const bool is_one_chunk = problem.length <= _planner.streaming_chunk() && !_vectors.are_across_lines;
        ItemShape shape{_planner.streaming_chunk(), !_tuning.gpu_shape || is_one_chunk};
        shape.is_one_chunk = is_one_chunk;
        configure_pass(setting.compile_context, kernels::summarise_lines, kernels::fold_lines, shape);
        const bool normalises = summary.output == LineSummary::Output::Normalised;
        if (normalises)
        {
            const size_t group =
                _normalise.configure(setting.compile_context, kernels::normalise_lines, _program, shape);
            _normalise.set_tiling(_planner.streaming(group, group));
        }
        allocate_scratch(setting.context, 0, normalises ? summary_bytes(problem) : 0);
    }

    device::LineParameters &parameters()
    {
        return _walk.parameters();
    }

    void set_epsilon(float epsilon)
    {
        parameters().root_of_epsilon = _walk.real_of(std::sqrt(double{epsilon}));
    }

private:
    void enqueue_batch(const Window &lines, cl::CommandQueue &queue) override
    {
        enqueue_pass(lines, queue);
        if (_normalise.is_window_configured())
        {
            _normalise.run(lines, queue);
        }
    }

    CLLineKernel _normalise;
};
} // namespace clstat_v1
} // namespace arm_compute
