#include "src/runtime/CL/order/RankSelection.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/order/KernelFormat.h"
#include "src/runtime/CL/ConstantBuffer.h"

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
                             const CLShortlistKernel::Buffers *shortlist, const cl::Buffer *windows)
    : _layout(std::move(layout)),
      _record_words(std::max<size_t>(checked_product(problem.set_lanes(), _layout.record_words()), 1))
{
    _buffers.windows = windows;
    _buffers.shortlist = shortlist;
    _values.configure(function_name, compile_context, inputs, problem, _layout, CLRankKernel::Keys::Values, tuning,
                      &_buffers);
    if (_layout.with_mad)
    {
        _distances.emplace().configure(function_name, compile_context, inputs, problem, _layout,
                                       CLRankKernel::Keys::Distances, tuning, &_buffers);
    }
    const CLRankKernel &other = _distances ? *_distances : _values;
    const size_t targets = std::max({_values.search_targets(), other.search_targets(), size_t{1}});
    _counter_words = std::max({_values.counter_words(), other.counter_words(), size_t{1}});
    const auto zeros = [context](size_t words)
    {
        cl::Buffer buffer = CLMemory(context, words, sizeof(int64_t)).cl_buffer();
        clear_words(scheduler_of(context).queue(), buffer, 0, words);
        return buffer;
    };
    _buffers.records = zeros(_record_words);
    _buffers.searches = zeros(targets * sizeof(device::RankTarget) / sizeof(int64_t));
    _buffers.counters = zeros(_counter_words);

    std::vector<int64_t> quantiles;
    for (const double quantile : _layout.quantiles)
    {
        quantiles.push_back(order_of_double(quantile));
    }
    _buffers.quantiles = constant_buffer(compile_context, quantiles);
    // A run may come on another queue.
    check_cl(scheduler_of(context).queue().finish(), "clear the memory for selection");
}

void RankSelection::check_ready() const
{
    _values.check_ready();
}

size_t RankSelection::listing_groups() const
{
    return std::min(_values.listing_groups(), (_distances ? *_distances : _values).listing_groups());
}

void RankSelection::clear_counters(cl::CommandQueue &queue)
{
    clear_words(queue, _buffers.counters, 0, _counter_words);
}

void RankSelection::enqueue_round(cl::CommandQueue &queue, const Round &round, bool wants_mad)
{
    _values.set_round(round);
    _values.run(_values.window(), queue);
    if (_distances && wants_mad)
    {
        _distances->set_round(round);
        _distances->run(_distances->window(), queue);
    }
}

void RankSelection::enqueue_until_found(cl::CommandQueue &queue, const Round &round, bool wants_mad)
{
    enqueue_round(queue, round, wants_mad);
    if (_buffers.shortlist != nullptr)
    {
        enqueue_round(queue, {round.number + 1, false, true}, wants_mad);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
