#include "src/core/CL/kernels/CLMeanStdDevKernel.h"

#include "arm_compute/core/CL/CLKernelLibrary.h"
#include "arm_compute/core/Helpers.h"
#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/statistics/InputWalk.h"
#include "src/core/CL/kernels/statistics/StatisticsBuildOptions.h"
#include "src/core/CL/ProcessExit.h"
#include "src/core/statistics/ExactTotals.h"

#include <algorithm>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
const std::string name = "CLMeanStdDevKernel";

/** The pixels of a `width` by `height` image that @p window covers. */
ImageRegion covered_by(const Window &window, const ImageRegion &image)
{
    const auto within = [](int coordinate, size_t size)
    {
        return std::min(static_cast<size_t>(std::max(coordinate, 0)), size);
    };
    const size_t x = within(window.x().start(), image.width);
    const size_t y = within(window.y().start(), image.height);
    return {x, y, std::max(within(window.x().end(), image.width), x) - x,
            std::max(within(window.y().end(), image.height), y) - y};
}

ExactNumber read_total(cl::CommandQueue &queue, const cl::Buffer &buffer)
{
    cl_ulong total = 0;
    check_cl(queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof(total), &total), "read a global sum");
    return ExactNumber(uint64_t{total});
}
} // namespace

struct CLMeanStdDevKernel::Impl
{
    CLCompileContext compile_context;
    StatisticsProblem problem;
    InputWalk walk;
    size_t max_group_size;
    float *mean;
    float *stddev;
    cl::Buffer *sum;
    cl::Buffer *squares;
};

CLMeanStdDevKernel::CLMeanStdDevKernel() = default;
CLMeanStdDevKernel::CLMeanStdDevKernel(CLMeanStdDevKernel &&) noexcept = default;
CLMeanStdDevKernel &CLMeanStdDevKernel::operator=(CLMeanStdDevKernel &&) noexcept = default;

CLMeanStdDevKernel::~CLMeanStdDevKernel()
{
    keep_if_exiting(_impl);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the Arm Compute Library's signature
Status CLMeanStdDevKernel::validate(const ITensorInfo *input, float *mean, cl::Buffer *global_sum, float *stddev,
                                    cl::Buffer *global_sum_squared)
{
    ARM_COMPUTE_RETURN_ON_ERROR(validate_plain_image(name.c_str(), input));
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(input->data_type() != DataType::U8,
                                    name + ": the input is " + string_from_data_type(input->data_type()) +
                                        "; it must be U8 (CLMeanStdDev takes other types)");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(mean == nullptr, name + ": the pointer for the mean is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(global_sum == nullptr, name + ": the pointer to global_sum is null");
    ARM_COMPUTE_RETURN_ERROR_ON_MSG(stddev != nullptr && global_sum_squared == nullptr,
                                    name + ": the deviation needs global_sum_squared, whose pointer is null");
    return {};
}

void CLMeanStdDevKernel::configure(const ICLImage *input, float *mean, cl::Buffer *global_sum, float *stddev,
                                   cl::Buffer *global_sum_squared)
{
    configure(CLKernelLibrary::get().get_compile_context(), input, mean, global_sum, stddev, global_sum_squared);
}

void CLMeanStdDevKernel::configure(const CLCompileContext &compile_context, const ICLImage *input, float *mean,
                                   cl::Buffer *global_sum, float *stddev, cl::Buffer *global_sum_squared)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate(info_of(input), mean, global_sum, stddev, global_sum_squared));
    const StatisticsInputs inputs{input};
    const StatisticsProblem problem(infos_of(inputs),
                                    make_request(stddev != nullptr ? Statistic::StdDev : Statistic::Mean));
    const CLDeviceDescription &device = compile_context.description();
    const Window whole_image = calculate_max_window(*input->info());

    _kernel = create_kernel(compile_context, kernels::mean_stddev_accumulate,
                            statistics_build_options(problem, device, default_statistics_tuning(device)).options());
    _impl = std::make_unique<Impl>(Impl{compile_context, problem,
                                        InputWalk(name, compile_context.context(), inputs, problem),
                                        compile_context.max_local_workgroup_size(_kernel), mean, stddev, global_sum,
                                        stddev != nullptr ? global_sum_squared : nullptr});
    configure_internal(whole_image);
}

void CLMeanStdDevKernel::run(const Window &window, cl::CommandQueue &queue)
{
    ARM_COMPUTE_ERROR_ON_MSG(_impl == nullptr, name + ": not configured; call configure() before run()");
    _impl->walk.check_ready();
    const cl::Buffer &sum = *_impl->sum;
    const cl::Buffer &squares = _impl->squares != nullptr ? *_impl->squares : sum;
    check_buffer(sum, sizeof(cl_ulong), _impl->compile_context.context(), name + ": global_sum");
    check_buffer(squares, sizeof(cl_ulong), _impl->compile_context.context(), name + ": global_sum_squared");
    ARM_COMPUTE_ERROR_ON_MSG(_impl->squares != nullptr && squares() == sum(),
                             name + ": global_sum and global_sum_squared are the same buffer; each needs its own");

    StatisticsProblem problem = _impl->problem;
    problem.region = covered_by(window, problem.region);
    const CLDeviceDescription &device = _impl->compile_context.description();
    const auto add_up = [&](size_t group_limit)
    {
        const LaunchPlan plan(problem, device, default_statistics_tuning(device), group_limit);
        unsigned int argument = InputWalk::first_free_argument;
        for (const cl::Buffer *buffer : {&sum, &squares})
        {
            check_cl(queue.enqueueFillBuffer(*buffer, cl_ulong{0}, 0, sizeof(cl_ulong)), "clear a global sum");
            add_argument(argument, *buffer);
        }
        for (size_t launch = 0; launch < plan.num_launches(); ++launch)
        {
            _impl->walk.enqueue(queue, _kernel, problem.region, plan, launch);
        }
        _impl->max_group_size = group_limit;
    };
    shrink_groups_until_accepted(_impl->max_group_size, add_up);

    auto totals = std::make_shared<ExactTotals>();
    totals->count = uint64_t{problem.region.width} * problem.region.height;
    totals->sum = read_total(queue, sum);
    if (_impl->stddev != nullptr)
    {
        totals->squares = read_total(queue, squares);
        *_impl->stddev = static_cast<float>(ChannelStatistics(totals).stddev());
    }
    *_impl->mean = static_cast<float>(ChannelStatistics(totals).mean());
}
} // namespace clstat_v1
} // namespace arm_compute
