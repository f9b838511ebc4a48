#include "tests/benchmark/whole_image/ImageFixture.h"

#include "arm_compute/runtime/CL/functions/CLNorm.h"
#include "arm_compute/runtime/CL/functions/CLStatistics.h"
#include "tests/benchmark/RandomTensor.h"
#include "tests/benchmark/ReadLimit.h"
#include "tests/benchmark/whole_image/ColumnStrips.h"

#include <benchmark/benchmark.h>

#include <memory>

namespace arm_compute::test
{
namespace
{
constexpr size_t result_size_of_image = 256;
/** A count, a sum and a sum of squares. */
constexpr size_t result_size_in_batch = 24;

/** The second image and the mask may be null. */
struct Inputs
{
    std::shared_ptr<CLTensor> image;
    std::shared_ptr<CLTensor> second;
    std::shared_ptr<CLTensor> mask;
};

TensorInfo layout(const ImageCase &image_case, size_t channels, DataType type)
{
    const TensorShape shape(image_case.width, image_case.height, image_case.images);
    TensorInfo info(shape, channels, type);
    if (image_case.stride != image_case.width)
    {
        const size_t pixel = channels * data_size_from_type(type);
        const size_t row = pixel * image_case.stride;
        const size_t plane = row * image_case.height;
        info.init(shape, channels, type, Strides(pixel, row, plane), 0, plane * image_case.images);
    }
    return info;
}

Inputs make_inputs(const ImageCase &image_case)
{
    const TensorInfo image = layout(image_case, image_case.channels, image_case.type);
    const TensorInfo mask = layout(image_case, 1, DataType::U8);
    std::vector<TensorInfo> all(image_case.is_difference() ? 2 : 1, image);
    if (image_case.masked)
    {
        all.push_back(mask);
    }
    require_memory_for(all);

    return {random_tensor(image, image_case.distribution, 1),
            image_case.is_difference() ? random_tensor(image, image_case.distribution, 2) : nullptr,
            image_case.masked ? random_tensor(mask, Distribution::HalfSet, 3) : nullptr};
}

void set_scope(ReductionScope &scope, const ImageCase &image_case)
{
    scope.region = image_case.region;
    if (image_case.distribution == Distribution::NoisyWithNan)
    {
        scope.selection.nan_policy = NanPolicy::Omit;
    }
}

/** Passes the name and value of each quantity that @p operation asks for to @p take. */
template <typename Take>
void read_quantities(Operation operation, const ChannelStatistics &channel, const Take &take)
{
    take("count", static_cast<double>(channel.count()));
    if (operation != Operation::MinMax)
    {
        take("mean", channel.mean());
        take("stddev", channel.stddev());
    }
    if (operation != Operation::MeanStdDev)
    {
        take("min", channel.min());
        take("max", channel.max());
    }
}

Job statistics_job(const ImageCase &image_case, const Inputs &inputs)
{
    const Operation operation = image_case.operation;
    StatisticsInfo info(Statistic::All);
    if (operation != Operation::All)
    {
        info.statistics =
            operation == Operation::MinMax ? Statistic::Min | Statistic::Max : Statistic::Mean | Statistic::StdDev;
    }
    set_scope(info, image_case);
    const auto function = std::make_shared<CLStatistics>();
    function->configure(inputs.image.get(), inputs.mask.get(), info);

    // The second run is the one to check: like those that are timed, it finds the totals already used.
    function->run();
    function->run();
    const StatisticsResult result = function->result();
    const size_t last = image_case.images - 1;
    for (const size_t image : {size_t{0}, last / 2, last})
    {
        for (size_t channel = 0; channel < image_case.channels; ++channel)
        {
            Answer answer;
            read_quantities(operation, result.image(image)[channel],
                            [&](const char *quantity, double value) { answer[quantity] = value; });
            check_plausible(image_case, "CLStatistics", answer);
        }
    }

    return [inputs, function, operation, last]
    {
        function->run();
        const StatisticsResult image = last == 0 ? function->result() : function->result().image(last);
        for (size_t channel = 0; channel < image.num_channels(); ++channel)
        {
            read_quantities(operation, image[channel],
                            [](const char * /*quantity*/, double value) { benchmark::DoNotOptimize(value); });
        }
    };
}

Job norm_job(const ImageCase &image_case, const Inputs &inputs)
{
    NormInfo info(image_case.operation == Operation::L2Difference ? Norm::L2 : Norm::Inf);
    set_scope(info, image_case);
    const auto function = std::make_shared<CLNorm>();
    function->configure(inputs.image.get(), inputs.second.get(), inputs.mask.get(), info);

    function->run();
    function->run();
    const NormResult result = function->result();
    check_plausible(image_case, "CLNorm", {{"count", static_cast<double>(result.count())}, {"norm", result.value()}});

    return [inputs, function]
    {
        function->run();
        double norm = function->result().value();
        benchmark::DoNotOptimize(norm);
    };
}
} // namespace

PreparedWork prepare_work(const ImageCase &image_case)
{
    const Inputs inputs = make_inputs(image_case);
    PreparedWork work{image_case.is_difference() ? norm_job(image_case, inputs) : statistics_job(image_case, inputs)};
    work.values = image_case.pixels() * image_case.images * image_case.channels;

    // For a region or padded rows the limit reads as many bytes, but aligned and without gaps, which is never slower.
    std::vector<BufferPrefix> read;
    for (const CLTensor *tensor : {inputs.image.get(), inputs.second.get(), inputs.mask.get()})
    {
        if (tensor != nullptr)
        {
            const size_t size = image_case.pixels() * image_case.images * tensor->info()->element_size();
            read.push_back({tensor->cl_buffer(), size});
            work.bytes += size;
        }
    }
    work.references = [image_case, inputs, read]
    {
        const size_t result_size =
            image_case.images == 1 ? result_size_of_image : result_size_in_batch * image_case.images;
        Jobs jobs{{"limit", read_limit(read, result_size)}, {"empty", empty_launch(result_size)}};
        if (ColumnStrips::offers(image_case))
        {
            const ColumnStrips strips(*inputs.image);
            check_plausible(image_case, "ACL's launch shape", strips.run());
            jobs["acl_shape"] = [strips]
            {
                strips.run();
            };
        }
        return jobs;
    };
    return work;
}
} // namespace arm_compute::test
