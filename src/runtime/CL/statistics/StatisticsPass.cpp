#include "src/runtime/CL/statistics/StatisticsPass.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "src/core/CheckedSize.h"
#include "src/runtime/CL/ConstantBuffer.h"

#include <algorithm>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
StatisticsPass::StatisticsPass(const char *function_name, CLRuntimeContext *context,
                               const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                               const StatisticsRequest &request, const StatisticsTuning &tuning)
    : _context(context)
{
    _kernel.configure(function_name, compile_context, inputs, request, tuning, &_scratch);
    const StatisticsProblem problem(infos_of(inputs), request);
    const CLDeviceDescription &device = compile_context.description();
    // Built even where this size does without it, so that another size compiles nothing.
    if (CLStatisticsFoldKernel::may_be_needed(problem, device))
    {
        _fold_kernel.configure(compile_context, problem, &_kernel.plan(), &_scratch);
    }

    _record_words = std::max<size_t>(checked_product(problem.records(), RecordLayout(problem).record_words()), 1);
    const cl_ulong tickets = checked_product(_record_words, 2);
    _scratch.places = {0, _record_words, tickets, tickets + (device.coherent_memory ? problem.records() : 0)};
    if (problem.grouping)
    {
        _scratch.piece_starts = constant_buffer(compile_context, problem.grouping->pieces);
    }
    _table_words = _kernel.plan().table_words();
    _scratch.buffer = CLMemory(context, scratch_bytes(), 1).cl_buffer();
}

void StatisticsPass::retarget(const StatisticsProblem &problem)
{
    const LaunchPlan plan = _kernel.plan_for(problem);
    if (plan.table_words() > _table_words)
    {
        // Runs in flight keep the old one alive.
        _scratch.buffer = CLMemory(_context, _scratch.places.table + plan.table_words(), sizeof(int64_t)).cl_buffer();
        _table_words = plan.table_words();
        _is_clear = false;
    }
    _kernel.retarget(problem, plan);
}

void StatisticsPass::check_ready() const
{
    _kernel.check_ready();
}

size_t StatisticsPass::enqueue(cl::CommandQueue &queue, const Post &post)
{
    if (!std::exchange(_is_clear, false))
    {
        check_cl(queue.enqueueFillBuffer(_scratch.buffer, cl_long{0}, 0, _scratch.places.table * sizeof(int64_t)),
                 "clear the totals");
    }
    _kernel.set_post(post);
    for (int launch = 0; launch < _kernel.window().x().end(); ++launch)
    {
        Window one_launch;
        one_launch.set(Window::DimX, Window::Dimension(launch, launch + 1));
        _kernel.run(one_launch, queue);
        if (_fold_kernel.is_window_configured() && _kernel.plan().table_words() != 0)
        {
            _fold_kernel.run(one_launch, queue);
        }
    }
    _is_clear = true;
    std::swap(_scratch.places.totals, _scratch.places.next_totals);
    return _scratch.places.next_totals;
}

void StatisticsPass::forget_state()
{
    _is_clear = false;
}

size_t StatisticsPass::scratch_bytes() const
{
    return checked_product(_scratch.places.table + _table_words, sizeof(int64_t));
}

bool StatisticsPass::is_empty() const
{
    return _kernel.plan().num_launches() == 0;
}
} // namespace clstat_v1
} // namespace arm_compute
