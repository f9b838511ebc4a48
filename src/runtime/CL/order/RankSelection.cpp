#include "src/runtime/CL/order/RankSelection.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/order/KernelFormat.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
RankSelection::RankSelection(const char *function_name, CLRuntimeContext *context,
                             const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                             const SetProblem &problem, RankLayout layout, const CountingTuning &tuning,
                             const cl::Buffer *windows)
    : _layout(std::move(layout)), _record_words(checked_product(problem.set_lanes(), _layout.record_words()))
{
    _buffers.windows = windows;
    _values.configure(function_name, compile_context, inputs, problem, _layout, CLRankKernel::Keys::Values, tuning,
                      &_buffers);
    if (_layout.with_mad)
    {
        _distances.emplace().configure(function_name, compile_context, inputs, problem, _layout,
                                       CLRankKernel::Keys::Distances, tuning, &_buffers);
    }
    const size_t words = std::max(_values.scratch_words(), _distances ? _distances->scratch_words() : 0);
    _buffers.scratch = CLMemory(context, words, sizeof(int64_t)).cl_buffer();

    std::vector<int64_t> quantiles;
    for (const double quantile : _layout.quantiles)
    {
        quantiles.push_back(order_of_double(quantile));
    }
    cl::CommandQueue &queue = scheduler_of(context).queue();
    clear_words(queue, buffer(), 0, words);
    check_cl(queue.enqueueWriteBuffer(buffer(), CL_TRUE, _record_words * sizeof(int64_t),
                                      quantiles.size() * sizeof(int64_t), quantiles.data()),
             "send the quantiles to the device");
    _record_words = std::max<size_t>(_record_words, 1);
}

void RankSelection::check_ready() const
{
    _values.check_ready();
}

void RankSelection::enqueue(cl::CommandQueue &queue)
{
    enqueue_values(queue, false);
    enqueue_distances(queue, false);
}

void RankSelection::enqueue_values(cl::CommandQueue &queue, bool only_active)
{
    _values.set_only_active(only_active);
    _values.run(_values.window(), queue);
}

void RankSelection::enqueue_distances(cl::CommandQueue &queue, bool only_active)
{
    if (_distances)
    {
        _distances->set_only_active(only_active);
        _distances->run(_distances->window(), queue);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
