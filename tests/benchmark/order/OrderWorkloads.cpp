#include "tests/benchmark/order/OrderWorkloads.h"

#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/functions/CLHistogram.h"
#include "arm_compute/runtime/CL/functions/CLQuantiles.h"
#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tests/benchmark/RandomTensor.h"
#include "tests/benchmark/ReadLimit.h"
#include "tests/benchmark/RealValues.h"

#include <array>
#include <memory>
#include <numeric>

namespace arm_compute::test
{
namespace
{
enum class Task
{
    Histogram,
    DefaultRange, /**< A histogram that has to find its range first. */
    Median,
    Percentiles, /**< 1, 50 and 99. */
    Mad,
    Clip,
    ClipByMedian,
    ClipByMad /**< About the median. */
};

struct OrderCase
{
    Task task;
    DataType type;
    size_t width;
    size_t height;
    size_t bins{256};
    /** Every value is the same, so that every atomic goes to one counter. */
    bool is_constant{false};
    /** The values are those of real_values(), repeated. */
    bool is_real{false};

    bool is_histogram() const
    {
        return task == Task::Histogram || task == Task::DefaultRange;
    }

    Distribution distribution() const
    {
        return is_data_type_float(type) ? Distribution::Noisy : Distribution::Uniform;
    }

    /** Holds every value. */
    ValueRange range() const
    {
        const Population population = population_of(distribution(), type);
        return {population.lowest, population.highest + (is_data_type_float(type) ? 0 : 1)};
    }

    /** Where the answer lies: the number of values that a histogram counts, or else a median. */
    ValueRange plausible() const
    {
        if (is_real)
        {
            return real_quartiles();
        }
        const auto count = static_cast<double>(width * height);
        const double width_of_range = range().upper - range().lower;
        // Six standard errors. The outliers move the median of the noisy values up by 0.127, until they are clipped.
        const double error = 6 * (is_data_type_float(type) ? 12.7 : width_of_range / 2) / std::sqrt(count) + 1;
        const double centre = is_data_type_float(type) ? 1000 : width_of_range / 2;
        return is_histogram() ? ValueRange{count, count} : ValueRange{centre - error, centre + error};
    }
};

std::string task_name(Task task)
{
    return std::array{"histogram",
                      "histogram_default_range",
                      "median",
                      "percentiles",
                      "median_mad",
                      "clip_whole",
                      "clip_whole_median_std",
                      "clip_whole_median_mad"}
        .at(static_cast<size_t>(task));
}

/** A job that runs @p function and takes @p answer of its result, which is checked first. */
template <typename Function, typename Info, typename Answer>
Job checked_job(const OrderCase &order_case, const std::shared_ptr<CLTensor> &image, const Info &info, Answer answer)
{
    const auto function = std::make_shared<Function>();
    function->configure(image.get(), info);
    const auto job = [image, function, answer, plausible = order_case.plausible()]
    {
        function->run();
        if (const double found = answer(function->result()[0]); !(found >= plausible.lower && found <= plausible.upper))
        {
            throw std::runtime_error("the answer is " + std::to_string(found) + ", outside " +
                                     std::to_string(plausible.lower) + " to " + std::to_string(plausible.upper));
        }
    };
    job();
    return job;
}

Job job_of(const OrderCase &order_case, const std::shared_ptr<CLTensor> &image)
{
    const auto median = [](const auto &channel)
    {
        return channel.median();
    };
    if (order_case.task >= Task::Clip)
    {
        SigmaClipInfo info;
        info.center = order_case.task == Task::Clip ? ClipCenter::Mean : ClipCenter::Median;
        info.spread = order_case.task == Task::ClipByMad ? ClipSpread::MAD : ClipSpread::StdDev;
        return checked_job<CLSigmaClip>(order_case, image, info, median);
    }
    if (!order_case.is_histogram())
    {
        QuantilesInfo info(order_case.task == Task::Percentiles ? std::vector{0.01, 0.5, 0.99} : std::vector{0.5});
        info.selection.nan_policy = order_case.is_real ? NanPolicy::Omit : NanPolicy::Propagate;
        info.with_mad = order_case.task == Task::Mad;
        return checked_job<CLQuantiles>(order_case, image, info, median);
    }
    const auto total = [](const ChannelHistogram &channel)
    {
        const std::vector<uint64_t> counts = channel.counts();
        return static_cast<double>(std::accumulate(counts.begin(), counts.end(), uint64_t{0}));
    };
    const auto range = order_case.task == Task::Histogram ? std::optional(order_case.range()) : std::nullopt;
    return checked_job<CLHistogram>(order_case, image, HistogramInfo(order_case.bins, range), total);
}

PreparedWork prepare(const OrderCase &order_case)
{
    const TensorInfo info(TensorShape(order_case.width, order_case.height), 1, order_case.type);
    require_memory_for(std::vector(order_case.is_constant ? 2 : 1, info));
    const std::shared_ptr<CLTensor> image =
        order_case.is_real ? real_tensor(info) : random_tensor(info, order_case.distribution(), 1);

    if (order_case.is_constant)
    {
        // The float 1000, or four equal bytes.
        const cl_uint pattern = is_data_type_float(order_case.type) ? 0x447a0000 : 0x44444444;
        check_cl(CLScheduler::get().queue().enqueueFillBuffer(image->cl_buffer(), pattern, 0, info.total_size()),
                 "fill an image");
    }
    const auto references = [order_case, info, image]
    {
        const size_t result_size = order_case.is_histogram() ? order_case.bins * sizeof(uint64_t) : 256;
        Jobs jobs{{"limit", read_limit({{image->cl_buffer(), info.total_size()}}, result_size)}};
        if (order_case.is_constant)
        {
            jobs["noise"] = job_of(order_case, random_tensor(info, order_case.distribution(), 2));
        }
        return jobs;
    };
    return {job_of(order_case, image), info.total_size(), order_case.width * order_case.height, references};
}

Workload workload_of(const OrderCase &order_case, const std::map<std::string, double> &targets = {})
{
    const std::string type = string_from_data_type(order_case.type);
    const std::string name = task_name(order_case.task) + "/" + type + "/" + std::to_string(order_case.width) + "x" +
                             std::to_string(order_case.height) +
                             (order_case.bins != 256 ? "/" + std::to_string(order_case.bins) + "_bins" : "") +
                             (order_case.is_constant ? "/constant" : "") + (order_case.is_real ? "/real" : "");
    // A peer may keep its counts in floats.
    const double slack = order_case.is_histogram() ? order_case.plausible().upper * 1e-4 : 0;
    const ValueRange plausible{order_case.plausible().lower - slack, order_case.plausible().upper + slack};
    const JsonObject definition =
        JsonObject()
            .add("family", std::string("order"))
            .add("task", task_name(order_case.task))
            .add("type", type)
            .add("shape", std::vector{order_case.height, order_case.width})
            .add("constant", order_case.is_constant)
            .add("real", order_case.is_real)
            .add("bins", order_case.bins)
            .add("range", std::vector{order_case.range().lower, order_case.range().upper})
            .add("plausible", JsonObject().add("answer", std::vector{plausible.lower, plausible.upper}));
    return {name, definition, targets,
            [order_case]
            {
                return prepare(order_case);
            }};
}
} // namespace

std::vector<Workload> order_workloads(Suite suite)
{
    if (suite == Suite::Smoke)
    {
        return {workload_of({Task::Histogram, DataType::F32, 64, 48, 256, true})};
    }
    const bool is_gpu = suite == Suite::GPU;
    const size_t side = is_gpu ? 16384 : suite == Suite::CPU ? 4096 : 2048;
    const auto on_gpu = [is_gpu](const char *reference, double ratio)
    {
        return is_gpu ? std::map<std::string, double>{{reference, ratio}} : std::map<std::string, double>{};
    };
    const auto with_cub = [&on_gpu](std::map<std::string, double> targets)
    {
        targets.merge(on_gpu("cub", near_peer));
        return targets;
    };
    std::vector<Workload> workloads;
    for (const DataType type : {DataType::U8, DataType::F32})
    {
        workloads.push_back(workload_of({Task::Histogram, type, side, side}, with_cub(on_gpu("pytorch", 3))));
        workloads.push_back(
            workload_of({Task::Histogram, type, side, side, 256, true}, with_cub(on_gpu("noise", 0.5))));
        workloads.push_back(workload_of({Task::DefaultRange, type, side, side}, with_cub({})));
        workloads.push_back(workload_of({Task::Histogram, type, 1920, 1080}, with_cub({})));
        workloads.push_back(workload_of({Task::Median, type, side, side},
                                        type == DataType::F32 ? on_gpu("limit", 0.65) : on_gpu("pytorch", 10)));
        workloads.push_back(workload_of({Task::Median, type, 1920, 1080}));
    }
    if (suite == Suite::Mobile)
    {
        workloads.push_back(workload_of({Task::DefaultRange, DataType::U8, 1920, 1080}));
    }
    workloads.push_back(workload_of({Task::Histogram, DataType::U16, side, side, 65536}));
    workloads.push_back(workload_of({Task::Median, DataType::U16, side, side}));
    const std::map<Task, double> shares{{Task::Percentiles, 0.55},
                                        {Task::Mad, 0.35},
                                        {Task::Clip, 0.5},
                                        {Task::ClipByMedian, 0.35},
                                        {Task::ClipByMad, 0.2}};
    for (const auto &[task, share] : shares)
    {
        if (task <= Task::Clip || suite != Suite::Mobile)
        {
            workloads.push_back(workload_of({task, DataType::F32, side, side}, on_gpu("limit", share)));
        }
    }
    for (const Task task :
         {Task::Median, Task::Percentiles, Task::Mad, Task::Clip, Task::ClipByMedian, Task::ClipByMad})
    {
        if (suite != Suite::Mobile)
        {
            workloads.push_back(workload_of({task, DataType::F32, side, side, 256, false, true}));
        }
    }
    return workloads;
}
} // namespace arm_compute::test
