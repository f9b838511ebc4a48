#include "tests/benchmark/functions/FunctionWorkloads.h"

#include "arm_compute/runtime/CL/CLDistribution1D.h"
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "src/core/CL/kernels/CLMeanStdDevKernel.h"
#include "tests/benchmark/Launch.h"
#include "tests/benchmark/RandomTensor.h"

#include <array>
#include <list>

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
        uint64_t total = _input->info()->total_size();
        std::for_each(_outputs.begin(), _outputs.end(), [&](const auto &one) { total += one.info()->total_size(); });
        return total;
    }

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

Workload workload(const std::string &name, DataType type, const TensorShape &shape, void (*set_up)(Work &))
{
    const auto prepare = [=]
    {
        const auto work = std::make_shared<Work>(shape, type);
        set_up(*work);
        return PreparedWork{[work] { work->run(); }, work->bytes(), shape.total_size()};
    };
    return {name + "/" + string_from_data_type(type) + "/" + to_string(shape),
            JsonObject().add("family", "function"),
            {},
            prepare};
}
} // namespace

std::vector<Workload> function_workloads(Suite suite)
{
    if (suite != Suite::Mobile)
    {
        return {};
    }
    const TensorShape frame(1920, 1080);
    return {workload("equalize", DataType::U8, frame, equalize),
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
