#include "src/core/CL/kernels/CLIntervalCountKernel.h"

#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>
#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** Orders that differ only in their lowest bits make a cell. */
struct Cells
{
    explicit Cells(DataType type)
        : shift(order_bits(type) - std::min(order_bits(type), 16U)), count(int64_t{1} << (order_bits(type) - shift)),
          first(all_orders(type).lower < 0 ? -count / 2 : 0)
    {
    }

    unsigned shift;
    int64_t count;
    int64_t first;
};
} // namespace

std::vector<cl_uint> CLIntervalCountKernel::edges_before_cells(DataType type, const std::vector<int64_t> &edges)
{
    const Cells cells(type);
    std::vector<cl_uint> before(static_cast<size_t>(cells.count) + 2);
    for (const int64_t edge : edges)
    {
        ++before.at(static_cast<size_t>((edge >> cells.shift) - cells.first) + 1);
    }
    std::partial_sum(before.begin(), before.end(), before.begin());
    return before;
}

void CLIntervalCountKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                      const StatisticsInputs &inputs, const SetProblem &problem,
                                      const std::vector<int64_t> &edges, const Buffers *buffers)
{
    const CLDeviceDescription &device = compile_context.description();
    CountingTuning tuning = default_counting_tuning(device);
    if (tuning.walk.gpu_shape)
    {
        // The search is written out once for each value of a block.
        tuning.walk.block_bytes = 16;
    }
    const size_t intervals = edges.size() + 1;
    const bool is_global = tuning.counts_globally(device, intervals * problem.channels);
    CLBuildOptions options = tuning.build_options(problem, device);
    options.add_option_if(is_global, "-DGLOBAL_COUNTERS");
    _kernel = create_kernel(compile_context, kernels::count_intervals, options.options());

    const size_t capacity = tuning.capacity(device, 0);
    const size_t per_pass =
        is_global ? intervals : divide_up(intervals, divide_up(intervals, capacity / problem.channels));
    const size_t counters = is_global ? 1 : per_pass * problem.channels;
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem,
                  tuning.walk_for(counters, problem.element_bytes()), ItemLimits::None);
    const unsigned copies = tuning.copies(counters, capacity, _walk->values_per_group());
    _local_bytes = counters * copies * sizeof(cl_uint);

    const Cells cells(problem.data_type);
    _passes.clear();
    for (size_t first = 0; first < intervals; first += per_pass)
    {
        const size_t end = std::min(first + per_pass, intervals);
        device::IntervalPassParameters pass{};
        pass.lowest = first == 0 ? INT64_MIN : edges[first - 1];
        pass.highest = end == intervals ? INT64_MAX : edges[end - 1] - 1;
        pass.first_cell = cells.first;
        pass.cell_shift = cells.shift;
        pass.first = static_cast<uint32_t>(first);
        pass.count = static_cast<uint32_t>(end - first);
        pass.copies = copies;
        if (pass.lowest <= pass.highest)
        {
            _passes.push_back(pass);
        }
    }
    _buffers = buffers;

    Window window;
    window.set(Window::DimX, Window::Dimension(0, static_cast<int>(_passes.size())));
    configure_internal(window);
}

void CLIntervalCountKernel::check_ready() const
{
    _walk.value().check_ready();
}

void CLIntervalCountKernel::run(const Window &window, cl::CommandQueue &queue)
{
    for (int position = window.x().start(); position < window.x().end(); ++position)
    {
        const device::IntervalPassParameters &pass = _passes.at(static_cast<size_t>(position));
        set_arguments(_kernel, SetWalk::first_free_argument, pass, _buffers->edges, _buffers->edges_before,
                      _buffers->counts, cl::Local(_local_bytes));
        _walk->enqueue(queue, _kernel, 0);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
