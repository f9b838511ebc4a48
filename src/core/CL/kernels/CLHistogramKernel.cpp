#include "src/core/CL/kernels/CLHistogramKernel.h"

#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
/** As Slab in cl_kernels/histogram.cl. */
struct KernelSlab
{
    cl_uint bins;
    cl_uint first;
    cl_uint count;
    cl_uint copies;
    cl_ulong binning_stride;
};

/** A Binning of cl_kernels/order/binning.h, and its thresholds. */
size_t words_per_binning(size_t bins)
{
    return 6 + bins;
}

// As in cl_kernels/histogram_bins.cl.
constexpr size_t max_group_size = 64;
} // namespace

void CLHistogramKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                  const StatisticsInputs &inputs, const HistogramInfo &info,
                                  const CountingTuning &tuning, const Buffers *buffers)
{
    const SetProblem problem(infos_of(inputs), info);
    const CLDeviceDescription &device = compile_context.description();
    _kernel =
        create_kernel(compile_context, "histogram", statistics_build_options(problem, device, tuning.walk).options());
    _range_kernel = SmallKernel(compile_context, "histogram_range", max_group_size);
    _thresholds_kernel = SmallKernel(compile_context, "histogram_thresholds", max_group_size);

    const ValueRange range = info.range.value_or(ValueRange{0, 1});
    _bins = {orders_within(problem.data_type, finite_values),
             {order_of_double(range.lower), order_of_double(range.upper)},
             kernel_format(problem.data_type),
             static_cast<cl_uint>(info.bins),
             info.range ? 1U : 0U};
    _sets = problem.sets();
    _set_words = checked_product(problem.tiles(), problem.channels * info.bins);
    _counters = problem.channels * (problem.element_bytes() == 1 ? 256 : info.bins);
    const size_t capacity = tuning.capacity(device, 0);
    _slab_counters = divide_up(_counters, divide_up(_counters, capacity));
    _walk.emplace(function_name, compile_context, _kernel, inputs, problem,
                  tuning.walk_for(_slab_counters, problem.element_bytes()), ItemLimits::None,
                  info.range ? 0 : words_per_binning(info.bins) * sizeof(cl_long));
    _copies = tuning.copies(_slab_counters, capacity, _walk->values_per_group());
    _buffers = buffers;
    configure_internal(_walk->window());
}

size_t CLHistogramKernel::count_words() const
{
    return checked_product(_sets, _set_words);
}

size_t CLHistogramKernel::num_ranges() const
{
    return _bins.is_given != 0 ? 1 : _sets;
}

size_t CLHistogramKernel::binning_words() const
{
    return (_bins.is_given != 0 ? 1 : _walk->sets_in(0)) * words_per_binning(_bins.bins);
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

void CLHistogramKernel::set_extrema(const cl::Buffer &records, const Extrema &extrema)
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
        const auto wave = static_cast<size_t>(position);
        clear_words(queue, _buffers->results, _walk->first_set(wave) * _set_words, _walk->sets_in(wave) * _set_words);
        if (_bins.is_given == 0)
        {
            enqueue_bins(queue, _walk->first_set(wave), _walk->sets_in(wave));
        }
        for (size_t first = 0; first < _counters; first += _slab_counters)
        {
            const KernelSlab slab{_bins.bins, static_cast<cl_uint>(first),
                                  static_cast<cl_uint>(std::min(_slab_counters, _counters - first)), _copies,
                                  _bins.is_given != 0 ? 0 : words_per_binning(_bins.bins)};
            set_arguments(_kernel, SetWalk::first_free_argument, slab, _buffers->binnings, _buffers->results,
                          cl::Local(_slab_counters * _copies * sizeof(cl_uint)));
            _walk->enqueue(queue, _kernel, wave);
        }
    }
}
} // namespace clstat_v1
} // namespace arm_compute
