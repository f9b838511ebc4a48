#include "tests/benchmark/axis/AxisWorkloads.h"

#include "tests/benchmark/axis/AxisFixture.h"

namespace arm_compute::test
{
namespace
{
using Targets = std::map<std::string, double>;
using Workloads = std::vector<Workload>;

constexpr size_t along_rows = 0;
constexpr size_t along_columns = 1;
constexpr size_t along_frames = 2;

/** "About ten times as long". */
constexpr double time_for_ten_times_the_data = 11;

AxisCase lines(LineTask task, size_t axis, const TensorShape &shape, DataType type = DataType::F32)
{
    return {task, type, is_data_type_float(type) ? Distribution::Noisy : Distribution::Uniform, shape, axis};
}

AxisCase stack(LineTask task, size_t frames, size_t side = 2048, DataType type = DataType::F32)
{
    return lines(task, along_frames, TensorShape(side, side, frames), type);
}

AxisCase around_median(AxisCase axis_case, ClipSpread spread)
{
    axis_case.center = ClipCenter::Median;
    axis_case.spread = spread;
    return axis_case;
}

Workload workload(const AxisCase &axis_case, const Targets &targets = {}, const std::optional<AxisCase> &plain = {})
{
    return {name_of(axis_case), definition_of(axis_case), targets,
            [axis_case, plain]
            {
                return prepare_work(axis_case, plain);
            }};
}

/** Each value of @p axis_case may take @p factor times as long as one of @p plain. */
Workload within(double factor, const AxisCase &plain, const AxisCase &axis_case)
{
    const double share =
        static_cast<double>(plain.shape.total_size()) / static_cast<double>(axis_case.shape.total_size());
    return workload(axis_case, {{"plain", share / factor}}, plain);
}

Workload ten_times(const AxisCase &plain, size_t dimension)
{
    AxisCase larger = plain;
    larger.shape.set(dimension, 10 * plain.shape[dimension]);
    return within(time_for_ten_times_the_data / 10, plain, larger);
}

AxisCase channel_quantiles(size_t images)
{
    return {LineTask::Quantiles, DataType::F32, Distribution::Normal, TensorShape(56, 56, 256, images),
            within_channels};
}

void add_deep_stacks(Workloads &all, size_t side)
{
    for (const LineTask task : {LineTask::Median, LineTask::Clip})
    {
        all.push_back(within(1.4, stack(task, 300, side), stack(task, 3000, side)));
    }
}

void add_statistics(Workloads &all)
{
    for (const DataType type : {DataType::F32, DataType::U8, DataType::U16})
    {
        for (const size_t axis : {along_rows, along_columns})
        {
            all.push_back(workload(lines(LineTask::MeanStdDev, axis, TensorShape(16384, 16384), type),
                                   type == DataType::F32 ? Targets{{"limit", 0.85}, {"pytorch", 1}, {"cub", near_peer}}
                                                         : Targets{{"cub", near_peer}}));
        }
    }
    for (const size_t axis : {along_rows, along_columns})
    {
        all.push_back(workload(lines(LineTask::MeanStdDev, axis, TensorShape(10'000'000, 3))));
        all.push_back(workload(lines(LineTask::MeanStdDev, axis, TensorShape(3, 10'000'000))));
    }
}

void add_clipping(Workloads &all)
{
    for (const size_t frames : {16, 64})
    {
        const AxisCase floats = stack(LineTask::Clip, frames);
        all.push_back(workload(floats, {{"pyfai", 10}, {"limit", 0.8}}));

        // Uniform values have no outliers, so only the noisy ones take several iterations.
        AxisCase integers = stack(LineTask::Clip, frames, 2048, DataType::U16);
        all.push_back(workload(integers, {{"limit", 0.65}}));
        integers.distribution = Distribution::NoisyCounts;
        all.push_back(workload(integers, {{"limit", 0.65}}));
    }
    all.push_back(within(1.5, stack(LineTask::Clip, 16), stack(LineTask::Clip, 25)));
    all.push_back(workload(around_median(stack(LineTask::Clip, 32), ClipSpread::StdDev)));
    all.push_back(workload(around_median(stack(LineTask::Clip, 32), ClipSpread::MAD), {{"limit", 0.4}}));
    all.push_back(workload(stack(LineTask::Clip, 100)));

    const TensorShape image(4096, 4096);
    all.push_back(workload(lines(LineTask::Clip, along_rows, image), {{"pyfai", 4}}));
    all.push_back(workload(lines(LineTask::Clip, along_columns, image), {{"pyfai", 4}}));
    all.push_back(ten_times(stack(LineTask::Clip, 32, 1024), along_columns));
    all.push_back(ten_times(lines(LineTask::Clip, along_rows, image), along_columns));
    // Rows that outgrow the registers, and rows that are beyond them already.
    all.push_back(ten_times(lines(LineTask::Clip, along_rows, image), along_rows));
    all.push_back(ten_times(lines(LineTask::Clip, along_rows, TensorShape(40960, 1024)), along_rows));
}

void add_medians(Workloads &all)
{
    all.push_back(workload(stack(LineTask::Median, 32), {{"pytorch", 25}}));
    all.push_back(workload(stack(LineTask::Median, 64), {{"pytorch", 25}}));
    all.push_back(workload(stack(LineTask::Median, 200, 1024)));
    all.push_back(workload(lines(LineTask::Median, along_rows, TensorShape(4096, 4096)), {{"limit", 0.45}}));
    all.push_back(workload(lines(LineTask::Median, along_rows, TensorShape(10'000'000, 3))));
    all.push_back(workload(channel_quantiles(64), {{"limit", 0.35}}));
}

/** About 2^26 values in lines of each length, most of them just beyond a change of kernel or of team. */
void add_sweep(Workloads &all)
{
    for (const LineTask task : {LineTask::MeanStdDev, LineTask::Clip})
    {
        for (const size_t axis : {along_rows, along_columns})
        {
            for (const size_t length : {3, 5, 9, 17, 33, 65, 129, 513, 2049, 8193, 16385, 49153, 1'000'000})
            {
                const size_t count = (size_t{1} << 26) / length;
                const TensorShape shape = axis == along_rows ? TensorShape(length, count) : TensorShape(count, length);
                all.push_back(
                    workload(lines(task, axis, shape), task == LineTask::Clip ? Targets() : Targets{{"limit", 0.5}}));
                all.back().name = "sweep/" + all.back().name;
            }
        }
    }
}

void add_mobile_cases(Workloads &all)
{
    for (const DataType type : {DataType::U8, DataType::U16, DataType::F16, DataType::F32})
    {
        for (const size_t axis : {along_rows, along_columns})
        {
            const TensorShape shape(4096, mobile_rows(data_size_from_type(type)));
            AxisCase axis_case = lines(LineTask::MeanStdDev, axis, shape, type);
            all.push_back(workload(axis_case));
            axis_case.masked = true;
            all.push_back(workload(axis_case));
        }
    }
    AxisCase counts = stack(LineTask::Clip, 16, 1024, DataType::U16);
    counts.distribution = Distribution::NoisyCounts;
    const TensorShape long_rows(500'000, 4);
    for (const AxisCase &axis_case :
         {stack(LineTask::MeanStdDev, 16, 1024, DataType::U8), stack(LineTask::MeanStdDev, 16, 768),
          lines(LineTask::MeanStdDev, along_rows, long_rows), stack(LineTask::Clip, 16, 768), counts,
          stack(LineTask::Clip, 16, 1024, DataType::U8), stack(LineTask::Clip, 64, 256),
          around_median(stack(LineTask::Clip, 32, 256), ClipSpread::MAD),
          lines(LineTask::Clip, along_rows, TensorShape(4096, 512)),
          lines(LineTask::Clip, along_columns, TensorShape(512, 4096)),
          lines(LineTask::Clip, along_rows, TensorShape(40960, 64)), lines(LineTask::Clip, along_rows, long_rows),
          stack(LineTask::Median, 16, 512), lines(LineTask::Median, along_rows, TensorShape(4096, 512)),
          lines(LineTask::Median, along_rows, long_rows), channel_quantiles(4)})
    {
        all.push_back(workload(axis_case));
    }
}

void add_cpu_cases(Workloads &all)
{
    const AxisCase around_mean = stack(LineTask::Clip, 32, 1024);
    for (AxisCase axis_case :
         {around_mean, around_median(around_mean, ClipSpread::StdDev), around_median(around_mean, ClipSpread::MAD)})
    {
        // sigma_clipped_stats always gives the median too.
        axis_case.with_median = true;
        all.push_back(workload(axis_case, {{"astropy_cpu", 20}}));
    }
    all.push_back(ten_times(lines(LineTask::Clip, along_frames, TensorShape(1024, 100, 32)), along_columns));
    for (const size_t axis : {along_rows, along_columns})
    {
        all.push_back(workload(lines(LineTask::MeanStdDev, axis, TensorShape(4096, 4096))));
        all.push_back(workload(lines(LineTask::Clip, axis, TensorShape(4096, 4096))));
    }
}
} // namespace

std::vector<Workload> axis_workloads(Suite suite)
{
    Workloads all;
    switch (suite)
    {
        case Suite::GPU:
            add_statistics(all);
            add_clipping(all);
            add_medians(all);
            add_deep_stacks(all, 512);
            add_sweep(all);
            break;
        case Suite::Mobile:
            add_mobile_cases(all);
            break;
        case Suite::CPU:
            add_cpu_cases(all);
            add_deep_stacks(all, 256);
            all.push_back(workload(channel_quantiles(16)));
            break;
        case Suite::Smoke:
            all.push_back(workload(stack(LineTask::Clip, 16, 128), {}, stack(LineTask::MeanStdDev, 16, 128)));
            break;
    }
    return all;
}
} // namespace arm_compute::test
