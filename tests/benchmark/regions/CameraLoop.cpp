#include "tests/benchmark/regions/CameraLoop.h"

#include "arm_compute/runtime/CL/CLFunctions.h"
#include "tests/benchmark/RandomTensor.h"

#include <array>
#include <numeric>
#include <sstream>

namespace arm_compute::test
{
namespace
{
using Clock = std::chrono::steady_clock;

class CameraLoop
{
public:
    CameraLoop(size_t width, size_t height) : _pixels(uint64_t{width} * height)
    {
        const size_t stride = ceil_to_multiple(width, size_t{256});
        TensorInfo luma;
        luma.init(TensorShape(width, height), 1, DataType::U8, Strides(1, stride), 0, stride * height * 3 / 2);
        for (uint32_t i = 0; i < _buffers.size(); ++i)
        {
            _buffers.at(i) = random_tensor(luma, Distribution::Uniform, i + 1);
        }
        _current.allocator()->init(luma);
        _previous.allocator()->init(luma);

        StatisticsInfo tiles(Statistic::Mean);
        tiles.grid = {16, 16};
        _meter.configure(&_current, tiles);
        tiles.statistics = Statistic::Count;
        tiles.selection.valid_range = {25, 255};
        _motion.configure(&_current, &_previous, nullptr, tiles);
        _histogram.configure(&_current, HistogramInfo(256, ValueRange{0, 256}));
        _standardize.configure(&_current, &_standard);
        _standard.allocator()->allocate();
    }

    void take_frame()
    {
        const Clock::time_point start = Clock::now();
        _previous.allocator()->import_memory(_buffers.at(_frames % _buffers.size())->cl_buffer()).throw_if_error();
        _current.allocator()->import_memory(_buffers.at(++_frames % _buffers.size())->cl_buffer()).throw_if_error();
        const std::optional<Pending> before =
            std::exchange(_pending, Pending{_meter.run_async(), _histogram.run_async(), _motion.run_async()});
        _standardize.run();
        _enqueuing.push_back(Clock::now() - start);
        if (before)
        {
            read(before->meter.result(), before->histogram.result(), before->motion.result());
        }
    }

    /** Metering, counting and standardising's two passes read a frame each, motion reads two, and floats are written.
     */
    uint64_t bytes() const
    {
        return _pixels * (6 + sizeof(float));
    }

    std::string remark()
    {
        const auto median = [](std::vector<Clock::duration> &times)
        {
            std::sort(times.begin(), times.end());
            return std::chrono::duration<double, std::milli>(times.at(times.size() / 2)).count();
        };
        std::ostringstream text;
        text.precision(3);
        text << "a frame moves " << static_cast<double>(bytes()) * 1e-6 << " MB, and the host spends "
             << median(_enqueuing) << " ms enqueuing it and " << median(_reading) << " ms rounding its results";
        return text.str();
    }

private:
    struct Pending
    {
        CLAsyncResult<StatisticsResult> meter;
        CLAsyncResult<HistogramResult> histogram;
        CLAsyncResult<StatisticsResult> motion;
    };

    void read(const StatisticsResult &meter, const HistogramResult &histogram, const StatisticsResult &motion)
    {
        const Clock::time_point start = Clock::now();
        const std::vector<double> means = meter.region_means();
        const std::vector<uint64_t> counts = motion.region_counts();
        const double mean = std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(means.size());
        const double changed = std::accumulate(counts.begin(), counts.end(), 0.0) / static_cast<double>(_pixels);
        const uint64_t black = histogram[0].counts()[0];
        _reading.push_back(Clock::now() - start);
        // Two uniform bytes differ by 25 or more in 81.8% of cases.
        ARM_COMPUTE_ERROR_ON_MSG(std::abs(mean - 127.5) > 3 || std::abs(changed - 0.818) > 0.02 || black == 0,
                                 "the camera loop's results are implausible");
    }

    uint64_t _pixels;
    size_t _frames{0};
    std::array<std::shared_ptr<CLTensor>, 4> _buffers;
    CLTensor _current;
    CLTensor _previous;
    CLTensor _standard;
    CLStatistics _meter;
    CLStatistics _motion;
    CLHistogram _histogram;
    CLStandardize _standardize;
    std::optional<Pending> _pending;
    std::vector<Clock::duration> _enqueuing;
    std::vector<Clock::duration> _reading;
};
} // namespace

Workload camera_workload(size_t width, size_t height)
{
    const auto prepare = [width, height]
    {
        const auto loop = std::make_shared<CameraLoop>(width, height);
        return PreparedWork{[loop] { loop->take_frame(); },
                            loop->bytes(),
                            width * height,
                            {},
                            [loop]
                            {
                                return loop->remark();
                            }};
    };
    return {"camera_loop/" + to_string(TensorShape(width, height)), JsonObject().add("family", "camera"), {}, prepare};
}
} // namespace arm_compute::test
