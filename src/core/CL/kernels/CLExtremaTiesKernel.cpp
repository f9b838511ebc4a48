#include "src/core/CL/kernels/CLExtremaTiesKernel.h"

#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"
#include "src/core/statistics/ElementOrder.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
Status CLExtremaTiesKernel::validate(const char *function_name, const ITensorInfo *input)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_plain_image(function_name, input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(std::max(input->dimension(0), input->dimension(1)) > INT32_MAX,
                                    function_name + (": the input is " + to_string(input->tensor_shape())) +
                                        "; Coordinates2D holds sizes below 2^31 only");
    return {};
}

void CLExtremaTiesKernel::configure(const char *function_name, const CLCompileContext &compile_context,
                                    const ICLImage *input, const std::array<ICLCoordinates2DArray *, 2> &places,
                                    const Buffers *buffers)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(function_name, info_of(input)));
    const StatisticsInputs inputs{input};
    const StatisticsProblem problem(infos_of(inputs), make_request(Statistic::Min | Statistic::Max));
    const CLDeviceDescription &device = compile_context.description();
    const StatisticsTuning tuning = default_statistics_tuning(device);
    const CLBuildOptions options = statistics_build_options(problem, device, tuning);

    _count_kernel = create_kernel(compile_context, kernels::count_ties, options.options());
    _kernel = create_kernel(compile_context, kernels::list_ties, options.options());
    _plan.emplace(problem, device, tuning,
                  std::min(compile_context.max_local_workgroup_size(_count_kernel),
                           compile_context.max_local_workgroup_size(_kernel)));
    _walk.emplace(function_name, compile_context.context(), inputs, problem);
    _region = problem.region;
    _data_type = problem.data_type;
    _places = places;
    _buffers = buffers;
    configure_internal(window_of_launches(*_plan), cl::NDRange(_plan->group_size()));
}

size_t CLExtremaTiesKernel::counts_bytes() const
{
    return 2 * _plan.value().groups_per_image() * sizeof(cl_uint);
}

void CLExtremaTiesKernel::set_extrema(double min, double max)
{
    const int64_t nan_rank = _data_type == DataType::F64 ? INT64_MAX : INT32_MAX;
    _ranks = {order_of_value(_data_type, min).value_or(nan_rank), order_of_value(_data_type, max).value_or(nan_rank)};
}

void CLExtremaTiesKernel::run(const Window &window, cl::CommandQueue &queue)
{
    check_cl(queue.enqueueFillBuffer(_buffers->found[0], cl_ulong{0}, 0, 2 * sizeof(cl_ulong)),
             "clear the numbers of ties");
    constexpr unsigned int first = InputWalk::first_free_argument;
    check_cl(set_kernel_argument(_count_kernel, first, _ranks[0]), "pass the minimum to count_ties");
    check_cl(set_kernel_argument(_count_kernel, first + 1, _ranks[1]), "pass the maximum to count_ties");
    check_cl(set_kernel_argument(_count_kernel, first + 2, _buffers->counts), "pass the counts to count_ties");
    for (int index = window.x().start(); index < window.x().end(); ++index)
    {
        const auto launch = static_cast<size_t>(index);
        _walk->enqueue(queue, _count_kernel, _region, *_plan, launch);
        enqueue_list(queue, launch, 0);
        enqueue_list(queue, launch, 1);
    }
}

void CLExtremaTiesKernel::enqueue_list(cl::CommandQueue &queue, size_t launch, cl_uint extreme)
{
    const cl_ulong capacity = _places[extreme] != nullptr ? _places[extreme]->max_num_values() : 0;
    const cl::Buffer &found_next = _buffers->found[(launch + 1) % 2];

    unsigned int argument = InputWalk::first_free_argument;
    add_argument(argument, _ranks[extreme]);
    add_argument(argument, extreme);
    add_argument(argument, _buffers->counts);
    add_argument(argument, _buffers->found[launch % 2]);
    add_argument(argument, found_next);
    add_argument(argument, capacity != 0 ? _places[extreme]->cl_buffer() : found_next);
    add_argument(argument, capacity);
    add_argument(argument, static_cast<cl_uint>(_region.width));
    add_argument(argument, cl::Local(_plan->group_size() * sizeof(cl_uint)));
    _walk->enqueue(queue, _kernel, _region, *_plan, launch);
}

const cl::Buffer &CLExtremaTiesKernel::totals() const
{
    return _buffers->found[_plan.value().num_launches() % 2];
}
} // namespace clstat_v1
} // namespace arm_compute
