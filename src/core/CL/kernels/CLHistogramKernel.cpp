#include "src/core/CL/kernels/CLHistogramKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/kernels/KernelFilter.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** A Binning and its thresholds. */
size_t words_per_binning(size_t bins)
{
    return device::BINNING_WORDS + bins;
}
} // namespace

void CLHistogramKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                  const StatisticsInputs &inputs, const HistogramInfo &info,
                                  const CountingTuning &tuning, const Buffers *buffers)
{
    const SetProblem problem(infos_of(inputs), info);
    const CLDeviceDescription &device = compile_context.description();
    _counters = problem.channels * (problem.element_bytes() == 1 ? size_t{device::BYTE_VALUES} : info.bins);
    const bool has_fixed_counters = problem.element_bytes() == 1 && tuning.walk.gpu_shape && tuning.max_copies == 1;
    CLBuildOptions options = tuning.build_options(problem, device);
    options.add_option_if(has_fixed_counters, define("FIXED_COUNTERS", _counters));
    const bool is_global = tuning.counts_globally(device, _counters);
    options.add_option_if(is_global, "-DGLOBAL_COUNTERS");
    _kernel = create_kernel(compile_context, kernels::histogram, options.options());
    _range_kernel = SmallKernel(compile_context, kernels::histogram_range, device::MAX_REAL_GROUP_SIZE);
    _thresholds_kernel = SmallKernel(compile_context, kernels::histogram_thresholds, device::MAX_REAL_GROUP_SIZE);

    const ValueRange range = info.range.value_or(ValueRange{0, 1});
    const OrderRange finite = orders_within(problem.data_type, finite_values);
    _bins.type_lowest = finite.lower;
    _bins.type_highest = finite.upper;
    _bins.lower = order_of_double(range.lower);
    _bins.upper = order_of_double(range.upper);
    _bins.format = format_of(problem.data_type);
    _bins.bins = static_cast<uint32_t>(info.bins);
    _is_range_given = info.range.has_value();
    _sets = problem.sets();
    _set_words = checked_product(problem.tiles(), problem.channels * info.bins);
    const size_t capacity = tuning.capacity(device, 0);
    _pass_counters = is_global ? _counters : divide_up(_counters, divide_up(_counters, capacity));
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem,
                  tuning.walk_for(is_global ? 0 : _pass_counters, problem.element_bytes()), ItemLimits::None,
                  info.range ? 0 : words_per_binning(info.bins) * sizeof(cl_long));
    _copies = tuning.copies(_pass_counters, capacity, _walk->values_per_group());
    _local_bytes = (has_fixed_counters || is_global ? 1 : (_pass_counters + 1) * _copies) * sizeof(cl_uint);
    _buffers = buffers;
    configure_internal(_walk->window());
}

const SetProblem &CLHistogramKernel::problem() const
{
    return _walk.value().problem();
}

void CLHistogramKernel::retarget(cl::CommandQueue &queue, const SetProblem &problem,
                                 const std::optional<ValueRange> &range)
{
    _walk.value().retarget(problem);
    if (range)
    {
        _bins.lower = order_of_double(range->lower);
        _bins.upper = order_of_double(range->upper);
        prepare_given_bins(queue);
    }
}

size_t CLHistogramKernel::count_words() const
{
    return checked_product(_sets, _set_words);
}

size_t CLHistogramKernel::num_ranges() const
{
    return _is_range_given ? 1 : _sets;
}

size_t CLHistogramKernel::binning_words() const
{
    return (_is_range_given ? 1 : _walk->sets_in(0)) * words_per_binning(_bins.bins);
}

void CLHistogramKernel::check_ready() const
{
    _walk.value().check_ready();
}

void CLHistogramKernel::prepare_given_bins(cl::CommandQueue &queue)
{
    _records = _buffers->binnings;
    enqueue_bins(queue, 0, 1);
}

void CLHistogramKernel::set_extrema(const cl::Buffer &records, const device::ExtremaRecords &extrema)
{
    _records = records;
    _extrema = extrema;
}

void CLHistogramKernel::enqueue_bins(cl::CommandQueue &queue, size_t first_set, size_t sets)
{
    _range_kernel.enqueue_groups(queue, sets, _bins, _records, _extrema, cl_ulong{first_set}, _buffers->binnings,
                                 _buffers->results, cl_ulong{count_words()});
    _thresholds_kernel.enqueue_items(queue, sets * _bins.bins, _bins, static_cast<cl_uint>(sets), _buffers->binnings);
}

void CLHistogramKernel::run(const Window &window, cl::CommandQueue &queue)
{
    for (int position = window.x().start(); position < window.x().end(); ++position)
    {
        const auto chunk = static_cast<size_t>(position);
        if (!_is_range_given)
        {
            enqueue_bins(queue, _walk->first_set(chunk), _walk->sets_in(chunk));
        }
        for (size_t first = 0; first < _counters; first += _pass_counters)
        {
            device::HistogramPassParameters pass{};
            pass.binning_stride = _is_range_given ? 0 : words_per_binning(_bins.bins);
            pass.bins = _bins.bins;
            pass.first = static_cast<uint32_t>(first);
            pass.count = static_cast<uint32_t>(std::min(_pass_counters, _counters - first));
            pass.copies = _copies;
            set_arguments(_kernel, SetWalk::first_free_argument, pass, _buffers->binnings, _buffers->results,
                          cl::Local(_local_bytes));
            _walk->enqueue(queue, _kernel, chunk);
        }
    }
}
} // namespace clstat_v1
} // namespace arm_compute
