#include "tests/benchmark/functions/FunctionWorkloads.h"

#include "arm_compute/runtime/CL/CLDistribution1D.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "src/core/CL/kernels/CLMeanStdDevKernel.h"
#include "tests/benchmark/Launch.h"
#include "tests/benchmark/RandomTensor.h"

#include <array>
#include <list>
#include <numeric>

namespace arm_compute::test
{
namespace
{
/** Holds one workload's tensors and functions, and collects what a run does. */
class Work
{
public:
    Work(const TensorShape &shape, DataType type)
        : _input(random_tensor(TensorInfo(shape, 1, type),
                               is_data_type_float(type) ? Distribution::Noisy : Distribution::Uniform, 1))
    {
    }

    CLTensor *input() const
    {
        return _input.get();
    }

    /** It is allocated before the first run. */
    CLTensor *output()
    {
        return &_outputs.emplace_back();
    }

    template <typename T, typename... Arguments>
    T &make(const Arguments &...arguments)
    {
        const auto object = std::make_shared<T>(arguments...);
        _objects.push_back(object);
        return *object;
    }

    /** Configures a function, and runs it once. */
    template <typename Function, typename... Arguments>
    void add(const Arguments &...arguments)
    {
        auto &function = make<Function>();
        function.configure(arguments...);
        add_step([&function] { function.run(); });
    }

    void add_step(const Job &step)
    {
        for (CLTensor &tensor : _outputs)
        {
            if (tensor.info()->is_resizable())
            {
                tensor.allocator()->allocate();
            }
        }
        _steps.push_back(step);
        step();
    }

    void run() const
    {
        std::for_each(_steps.begin(), _steps.end(), [](const Job &step) { step(); });
        CLScheduler::get().sync();
    }

    uint64_t bytes() const
    {
        uint64_t total = _input->info()->total_size() + more_bytes;
        std::for_each(_outputs.begin(), _outputs.end(), [&](const auto &one) { total += one.info()->total_size(); });
        return total;
    }

    std::function<Jobs()> references;
    uint64_t more_bytes{0};

private:
    std::shared_ptr<CLTensor> _input;
    std::list<CLTensor> _outputs;
    std::vector<std::shared_ptr<void>> _objects;
    std::vector<Job> _steps;
};

void expect(double found, double lowest, double highest)
{
    ARM_COMPUTE_ERROR_ON_MSG(!(found >= lowest && found <= highest), "the answer is " + std::to_string(found) +
                                                                         ", outside " + std::to_string(lowest) +
                                                                         " to " + std::to_string(highest));
}

/** Of the first row of a U8 or F32 tensor. */
double mean_of(CLTensor &tensor)
{
    const size_t count = tensor.info()->dimension(0);
    double sum = 0;
    tensor.map();
    for (size_t x = 0; x < count; ++x)
    {
        const uint8_t *value = tensor.ptr_to_element(Coordinates(x));
        sum += tensor.info()->data_type() == DataType::U8 ? *value : *reinterpret_cast<const float *>(value);
    }
    tensor.unmap();
    return sum / static_cast<double>(count);
}

void equalize(Work &work)
{
    CLTensor *output = work.output();
    work.add<CLEqualizeHistogram>(work.input(), output);
    expect(mean_of(*output), 115, 140);
}

void distribution(Work &work)
{
    auto &bins = work.make<CLDistribution1D>(2U, 0, 256U);
    work.add<CLHistogram>(work.input(), &bins);
    bins.map();
    const double first = bins.buffer()[0];
    bins.unmap();
    expect(first / static_cast<double>(work.input()->info()->tensor_shape().total_size()), 0.49, 0.51);
}

void standardize(Work &work)
{
    CLTensor *output = work.output();
    work.add<CLStandardize>(work.input(), output);
    expect(mean_of(*output), -0.2, 0.2);
}

void normalize_rows(Work &work)
{
    CLTensor *output = work.output();
    work.add<CLL2NormalizeLayer>(work.input(), output, 0);
    expect(mean_of(*output) * std::sqrt(output->info()->dimension(0)), 0.99, 1);
}

void locate_extrema(Work &work)
{
    auto &[lowest, highest] = work.make<std::array<int32_t, 2>>();
    auto &[lows, highs] = work.make<std::array<uint32_t, 2>>();
    work.add<CLMinMaxLocation>(work.input(), &lowest, &highest, &work.make<CLCoordinates2DArray>(100U),
                               &work.make<CLCoordinates2DArray>(100U), &lows, &highs);
    expect(256.0 * lows / static_cast<double>(work.input()->info()->tensor_shape().total_size()), 0.9, 1.1);
}

void mean_stddev_kernel(Work &work)
{
    auto &[mean, stddev] = work.make<std::array<float, 2>>();
    auto &kernel = work.make<CLMeanStdDevKernel>();
    kernel.configure(work.input(), &mean, &work.make<cl::Buffer>(create_buffer(sizeof(cl_ulong))), &stddev,
                     &work.make<cl::Buffer>(create_buffer(sizeof(cl_ulong))));
    work.add_step([&kernel] { CLScheduler::get().enqueue(kernel); });
    expect(mean, 127, 128);
}

void median_of_pieces(Work &work)
{
    auto &measure = work.make<CLPieceMeasure>();
    work.add_step(
        [&measure, piece = work.input()]
        {
            QuantileSearch search({0.01, 0.5}, Selection(), piece->info()->data_type());
            while (const auto question = search.next_question())
            {
                search.advance(measure.answer(piece, *question));
            }
            expect(search.result()[0].median(), 999, 1001);
        });
}

/** One value in a hundred is an outlier. */
void mark_whole(Work &work)
{
    CLTensor *rejected = work.output();
    SigmaClipInfo info;
    info.with_median = false;
    work.add<CLSigmaClip>(work.input(), nullptr, rejected, info);
    expect(mean_of(*rejected), 0.001, 0.04);
}

void mark_rows(Work &work)
{
    SigmaClipOutputs outputs;
    CLTensor *rejected = work.output();
    outputs.rejected = rejected;
    SigmaClipInfo info;
    info.center = ClipCenter::Median;
    work.add<CLSigmaClip>(work.input(), nullptr, ReductionAxes{0}, outputs, info);
    expect(mean_of(*rejected), 0.001, 0.04);
}

void mark_regions(Work &work)
{
    RegionOutputs outputs;
    CLTensor *rejected = work.output();
    outputs.rejected = rejected;
    const ITensorInfo &info = *work.input()->info();
    const CLRegions regions = CLRegions::tiles(info.dimension(0), info.dimension(1), {16, 4});
    work.add<CLRegionStatistics>(work.input(), nullptr, regions, outputs, SigmaClipInfo());
    expect(mean_of(*rejected), 0.001, 0.04);
}

void combine_exposures(Work &work)
{
    SigmaClipOutputs outputs;
    CLTensor *mean = work.output();
    outputs.mean = mean;
    FrameCorrection correction;
    correction.scale = PerFrame::median();
    correction.weight = PerFrame::median();
    work.add<CLSigmaClip>(work.input(), nullptr, ReductionAxes{2}, outputs, SigmaClipInfo(), correction);
    expect(mean_of(*mean), 0.99, 1.01);
}

void gather_patches(Work &work)
{
    auto &ring = work.make<CLFrameRing>(*work.input()->info(), 2U);
    work.add_step([&ring, frame = work.input()] { ring.push(frame); });
    PatchSearchInfo info(7, 5);
    info.past_frames = 0;
    info.future_frames = 0;
    info.half_precision = true;
    CLTensor *positions = work.output();
    auto &search = work.make<CLPatchSearch>();
    search.configure(&ring, positions, nullptr, info);
    work.add_step(
        [&]
        {
            search.set_frame(ring.end_frame() - 1);
            search.run();
        });
    CLTensor *features = work.output();
    work.add<CLPatchGather>(&ring, positions, features, PatchGatherInfo(info, 3));
    expect(mean_of(*features), 900, 1200);
}

void denoise_floats(Work &work)
{
    CLTensor *output = work.output();
    VideoDenoiseInfo info;
    info.past_frames = 0;
    info.window_width = 7;
    work.add<CLVideoDenoise>(work.input(), output, info);
    expect(mean_of(*output), 990, 1030);
}

/** Zone sums and the histogram of a RAW10 frame, as anyone would write them. */
void meter_by_hand(const std::vector<uint8_t> &frame, size_t stride, std::vector<uint64_t> &totals)
{
    const size_t width = stride / 5 * 2;
    const size_t height = frame.size() / stride / 2;
    std::fill(totals.begin(), totals.end(), 0);
    for (size_t y = 0; y < height; ++y)
    {
        const uint8_t *upper = &frame[2 * y * stride];
        const uint8_t *lower = upper + stride;
        for (size_t zone = 0; zone < 16; ++zone)
        {
            std::array<uint32_t, 5> sums{};
            for (size_t x = zone * width / 16; x < (zone + 1) * width / 16; ++x)
            {
                const auto sample = [x](const uint8_t *row, size_t place)
                {
                    return uint32_t{row[x / 2 * 5 + place]} << 2U | (row[x / 2 * 5 + 4] >> 2 * place & 3U);
                };
                const uint32_t r = sample(upper, x % 2 * 2);
                const uint32_t gr = sample(upper, x % 2 * 2 + 1);
                const uint32_t gb = sample(lower, x % 2 * 2);
                const uint32_t b = sample(lower, x % 2 * 2 + 1);
                ++totals[(19595 * r + 19235 * (gr + gb) + 7471 * b) >> 18U];
                if (std::max({r, gr, gb, b}) < 1023)
                {
                    sums = {sums[0] + 1, sums[1] + r, sums[2] + gr, sums[3] + gb, sums[4] + b};
                }
            }
            uint64_t *total = &totals[256 + 5 * (y * 12 / height * 16 + zone)];
            std::transform(sums.begin(), sums.end(), total, total, std::plus<>());
        }
    }
}

void meter(Work &work, CameraStatisticsInfo info)
{
    info.grid = {16, 12};
    auto &function = work.make<CLCameraStatistics>();
    function.configure(work.input(), info);
    work.add_step([&function] { function.run(); });
    const double middle = info.bayer ? 511 : 127;
    expect(function.result().all_zones().mean(0), 0.99 * middle, 1.01 * middle);
    if (info.sharpness_channel)
    {
        // White noise has 20 times its own variance.
        expect(function.result().sharpness().laplacian_variance(), 6.5 * middle * middle, 7 * middle * middle);
    }
}

void meter_raw10(Work &work)
{
    CameraStatisticsInfo info;
    info.bayer = {BayerOrder::RGGB, 10, true};
    meter(work, info);
    work.references = [input = work.input()]
    {
        input->map();
        const std::vector<uint8_t> frame(input->buffer(), input->buffer() + input->info()->total_size());
        input->unmap();
        const auto totals = std::make_shared<std::vector<uint64_t>>(256 + 5 * 16 * 12);
        return Jobs{{"loop", [frame, totals, stride = input->info()->dimension(0)]
                     {
                         meter_by_hand(frame, stride, *totals);
                     }}};
    };
}

void meter_and_focus(Work &work)
{
    CameraStatisticsInfo info;
    info.with_row_sums = true;
    info.sharpness_channel = 0;
    meter(work, info);
}

void running_statistics(Work &work)
{
    CLTensor *mean = work.output();
    CLTensor *variance = work.output();
    work.add<CLRunningStatistics>(work.input(), mean, variance, work.output());
    expect(mean_of(*mean), 115, 140);
    // Both are read as well as written.
    work.more_bytes = 2 * mean->info()->total_size();
}

void local_mean_stddev(Work &work)
{
    CLTensor *mean = work.output();
    CLTensor *deviation = work.output();
    work.add<CLLocalMeanStdDev>(work.input(), mean, deviation, size_t{15});
    expect(mean_of(*deviation), 72, 75);
}

void ssim(Work &work)
{
    CLTensor *map = work.output();
    work.add<CLSsim>(work.input(), work.input(), map);
    expect(mean_of(*map), 1, 1);
}

void local_floats(Work &work)
{
    CLTensor *mean = work.output();
    work.add<CLLocalMeanStdDev>(work.input(), mean, work.output(), size_t{7});
    const double whole = mean_of(*work.input());
    expect(mean_of(*mean), whole - 0.01 * std::fabs(whole), whole + 0.01 * std::fabs(whole));
}

void clahe(Work &work)
{
    CLTensor *output = work.output();
    work.add<CLClahe>(work.input(), output);
    expect(mean_of(*output), 126, 130);
}

template <int Grow>
void combine(Work &work)
{
    CombineOutputs outputs;
    CLTensor *mean = work.output();
    outputs.mean = mean;
    outputs.uncertainty = Grow == 0 ? work.output() : nullptr;
    CombineInfo info;
    info.grow = Grow;
    work.add<CLCombine>(CombineInputs{work.input()}, outputs, info);
    expect(mean_of(*mean), 32000, 33500);
}

void background_map(Work &work)
{
    CLTensor *map = work.output();
    map->allocator()->init(TensorInfo(work.input()->info()->tensor_shape(), 1, DataType::F32));
    work.add<CLBackgroundMap>(Mesh{10, 8, {64, 64}, std::vector<double>(80, 7)}, map);
    expect(mean_of(*map), 7, 7);
}

void select_and_integrate(Work &work)
{
    CLTensor *mask = work.output();
    work.add<CLSelectPixels>(work.input(), nullptr, nullptr, mask, Selection{false, 0});
    const TensorShape &shape = work.input()->info()->tensor_shape();
    std::vector<uint32_t> pixels(shape.total_size());
    std::iota(pixels.begin(), pixels.end(), 0);
    std::vector<uint32_t> starts;
    for (size_t row = 0; row <= shape[1]; ++row)
    {
        starts.push_back(static_cast<uint32_t>(row * shape[0]));
    }
    IntegrationInfo info;
    info.max_iterations = 5;
    auto &function = work.make<CLIntegrate>();
    function.configure({work.input(), mask},
                       CLRegionMatrix(shape[0], shape[1], starts, pixels, std::vector<float>(pixels.size(), 1)), info);
    work.add_step([&function] { function.run(); });
    expect(function.result()[0].mean(), 28000, 37000);
}

void difference_and_integral(Work &work)
{
    CLTensor *difference = work.output();
    work.add<CLAbsoluteDifference>(work.input(), work.input(), difference);
    expect(mean_of(*difference), 0, 0);
    CLTensor *sums = work.output();
    work.add<CLIntegralImage>(work.input(), sums);
    const TensorShape &shape = sums->info()->tensor_shape();
    sums->map();
    const double total =
        *reinterpret_cast<const uint32_t *>(sums->ptr_to_element(Coordinates(shape[0] - 1, shape[1] - 1)));
    sums->unmap();
    expect(total / static_cast<double>(shape.total_size()), 126, 129);
}

Workload workload(const std::string &name, DataType type, const TensorShape &shape, void (*set_up)(Work &))
{
    const auto prepare = [=]
    {
        const auto work = std::make_shared<Work>(shape, type);
        set_up(*work);
        return PreparedWork{[work] { work->run(); }, work->bytes(), shape.total_size(), work->references};
    };
    return {name + "/" + string_from_data_type(type) + "/" + to_string(shape),
            JsonObject().add("family", "function"),
            {},
            prepare};
}
} // namespace

std::vector<Workload> function_workloads(Suite suite)
{
    const TensorShape frame(1920, 1080);
    const Workload raw10 = workload("meter_raw10", DataType::U8, TensorShape(2400, 1080), meter_raw10);
    if (suite != Suite::Mobile)
    {
        return suite == Suite::CPU ? std::vector{raw10} : std::vector<Workload>{};
    }
    return {raw10,
            workload("running_statistics", DataType::U8, frame, running_statistics),
            workload("local_mean_stddev", DataType::U8, TensorShape(640, 480), local_mean_stddev),
            workload("local_mean_stddev", DataType::F32, TensorShape(640, 480), local_floats),
            workload("combine", DataType::U16, TensorShape(256, 128, 9), combine<0>),
            workload("combine_grown", DataType::U16, TensorShape(256, 128, 9), combine<1>),
            workload("background_map", DataType::F32, TensorShape(640, 480), background_map),
            workload("select_and_integrate", DataType::U16, TensorShape(640, 120), select_and_integrate),
            workload("ssim", DataType::U8, TensorShape(640, 480), ssim),
            workload("clahe", DataType::U8, frame, clahe),
            workload("difference_and_integral", DataType::U8, TensorShape(640, 480), difference_and_integral),
            workload("meter_and_focus", DataType::U8, frame, meter_and_focus),
            workload("equalize", DataType::U8, frame, equalize),
            workload("distribution", DataType::U8, frame, distribution),
            workload("standardize", DataType::U8, frame, standardize),
            workload("standardize", DataType::F32, frame, standardize),
            workload("standardize", DataType::S32, frame, standardize),
            workload("normalize_rows", DataType::F32, frame, normalize_rows),
            workload("locate_extrema", DataType::U8, frame, locate_extrema),
            workload("mean_stddev_kernel", DataType::U8, frame, mean_stddev_kernel),
            workload("median_of_pieces", DataType::F32, frame, median_of_pieces),
            workload("mark_whole", DataType::F32, frame, mark_whole),
            workload("mark_rows", DataType::F32, TensorShape(250'000, 4), mark_rows),
            workload("mark_regions", DataType::F32, TensorShape(2048, 256), mark_regions),
            workload("combine_exposures", DataType::F32, TensorShape(512, 256, 16), combine_exposures),
            workload("gather_patches", DataType::F32, TensorShape(320, 180), gather_patches),
            workload("denoise_floats", DataType::F32, TensorShape(320, 180, 3), denoise_floats)};
}
} // namespace arm_compute::test
