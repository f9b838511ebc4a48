#include "tests/benchmark/regions/RegionWorkloads.h"

#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "tests/benchmark/RandomTensor.h"
#include "tests/benchmark/regions/CameraLoop.h"

namespace arm_compute::test
{
namespace
{
using Tensor = std::shared_ptr<CLTensor>;

void check_mean(const char *function, double found, double expected, double tolerance)
{
    ARM_COMPUTE_ERROR_ON_MSG(!(std::abs(found - expected) <= tolerance),
                             function + (" gives a mean of " + std::to_string(found)));
}

Tensor image_of(const TensorShape &shape, DataType type, Distribution distribution)
{
    const TensorInfo info(shape, 1, type);
    require_memory_for({info});
    return random_tensor(info, distribution, 1);
}

Workload tiles(const TensorShape &shape, DataType type, bool masked = false)
{
    const auto prepare = [shape, type, masked]
    {
        const Distribution distribution = is_data_type_float(type) ? Distribution::Noisy : Distribution::Uniform;
        const Tensor image = image_of(shape, type, distribution);
        const Tensor mask =
            masked ? random_tensor(TensorInfo(shape, 1, DataType::U8), Distribution::HalfSet, 3) : nullptr;
        const auto job_for = [=](const TileGrid &grid) -> Job
        {
            StatisticsInfo info(Statistic::Mean | Statistic::StdDev);
            info.grid = grid;
            const auto function = std::make_shared<CLStatistics>();
            function->configure(image.get(), mask.get(), info);
            const Population population = population_of(distribution, type);
            check_mean("CLStatistics", function->run_async().result()[0].mean(), population.mean,
                       population.stddev / 20);
            // All tiles' totals are on the host then, but only one's are rounded.
            return [image, mask, function]
            {
                function->run_async().result().region(0)[0].stddev();
            };
        };
        return PreparedWork{job_for({16, 16}), image->info()->total_size() + (masked ? shape.total_size() : 0),
                            shape.total_size(),
                            [job_for]
                            {
                                return Jobs{{"plain", job_for({})}};
                            }};
    };
    return {"tiles/" + string_from_data_type(type) + "/" + to_string(shape) + (masked ? "/masked" : ""),
            JsonObject().add("family", "tiles"),
            {{"plain", 1 / 1.5}},
            prepare};
}

/** Runs a function that @p configure sets up to write means and deviations, of which the means must average @p
 * expected. */
template <typename Function, typename Outputs, typename Configure>
Job moments_job(const Tensor &image, double expected, const Configure &configure)
{
    const auto mean = std::make_shared<CLTensor>();
    const auto stddev = std::make_shared<CLTensor>();
    const auto function = std::make_shared<Function>();
    Outputs outputs;
    outputs.mean = mean.get();
    outputs.stddev = stddev.get();
    configure(*function, outputs);
    mean->allocator()->allocate();
    stddev->allocator()->allocate();
    function->run();

    CLStatistics average;
    average.configure(mean.get(), StatisticsInfo(Statistic::Mean));
    check_mean("a function of regions or rows", average.run_async().result()[0].mean(), expected, 2);
    return [image, mean, stddev, function]
    {
        function->run();
        CLScheduler::get().sync();
    };
}

Workload clipped_rings(size_t side, size_t count)
{
    const auto prepare = [side, count]
    {
        const Tensor image = image_of(TensorShape(side, side), DataType::F32, Distribution::Noisy);
        const double middle = static_cast<double>(side - 1) / 2;
        const CLRegions rings = CLRegions::rings(side, side, {middle, middle, count});
        const Job ours = moments_job<CLRegionStatistics, RegionOutputs>(
            image, 1000,
            [&](auto &function, const auto &outputs)
            { function.configure(image.get(), nullptr, rings, outputs, SigmaClipInfo()); });
        const auto rows = [image]
        {
            return Jobs{{"plain", moments_job<CLSigmaClip, SigmaClipOutputs>(
                                      image, 1000,
                                      [&](auto &function, const auto &outputs)
                                      { function.configure(image.get(), nullptr, {0}, outputs); })}};
        };
        return PreparedWork{ours, image->info()->total_size(), side * side, rows};
    };
    return {"rings_clip/F32/" + to_string(TensorShape(side, side)) + "/" + std::to_string(count),
            JsonObject().add("family", "rings"),
            {{"plain", 0.25}},
            prepare};
}

Workload labelled_moments(size_t side, size_t tiles_each_way)
{
    const auto prepare = [side, tiles_each_way]
    {
        const Tensor image = image_of(TensorShape(side, side), DataType::F32, Distribution::Noisy);
        const CLRegions regions = CLRegions::tiles(side, side, {tiles_each_way, tiles_each_way});
        const Job ours = moments_job<CLRegionStatistics, RegionOutputs>(
            image, 1005,
            [&](auto &function, const auto &outputs) { function.configure(image.get(), nullptr, regions, outputs); });
        return PreparedWork{ours, image->info()->total_size(), side * side};
    };
    const JsonObject definition = JsonObject()
                                      .add("family", "labels")
                                      .add("side", side)
                                      .add("tiles_each_way", tiles_each_way)
                                      .add("plausible", JsonObject().add("mean", std::vector<double>{1003, 1007}));
    return {"labels_mean_stddev/F32/" + to_string(TensorShape(side, side)) + "/" +
                std::to_string(tiles_each_way * tiles_each_way),
            definition,
            {{"cupy_ndimage", 5}},
            prepare};
}
} // namespace

std::vector<Workload> region_workloads(Suite suite)
{
    if (suite == Suite::Smoke)
    {
        return {labelled_moments(256, 4), camera_workload(320, 240)};
    }
    if (suite == Suite::Mobile)
    {
        std::vector<Workload> all{tiles(TensorShape(1920, 1080), DataType::U8), clipped_rings(1024, 250),
                                  labelled_moments(1024, 25), camera_workload(1920, 1080)};
        for (const DataType type : {DataType::U8, DataType::U16, DataType::F16, DataType::F32})
        {
            const TensorShape shape(4096, mobile_rows(data_size_from_type(type)));
            all.insert(all.end(), {tiles(shape, type), tiles(shape, type, true)});
        }
        return all;
    }
    const size_t large = suite == Suite::GPU ? 16384 : 4096;
    std::vector<Workload> all;
    for (const DataType type : {DataType::U8, DataType::F32})
    {
        all.push_back(tiles(TensorShape(1920, 1080), type));
        all.push_back(tiles(TensorShape(large, large), type));
    }
    all.insert(all.end(), {clipped_rings(4096, 1000), labelled_moments(4096, 100), camera_workload(1920, 1080)});
    if (suite == Suite::CPU)
    {
        std::for_each(all.begin(), all.end(), [](Workload &workload) { workload.targets.clear(); });
    }
    return all;
}
} // namespace arm_compute::test
