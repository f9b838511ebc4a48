// Meters tiles, takes a histogram, detects motion and makes a network's input, for frames in four rotating NV12
// buffers.
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/CLTensor.h"

#include <algorithm>
#include <array>
#include <deque>
#include <exception>
#include <iostream>
#include <vector>

using namespace arm_compute;

namespace
{
constexpr size_t width = 1920;
constexpr size_t height = 1080;
constexpr size_t stride = 2048;
constexpr size_t buffer_bytes = stride * height * 3 / 2; // Luma, then half as many rows of chroma.
constexpr TileGrid grid{16, 16};
constexpr size_t frames = 8;

/** Stands in for a driver. It films a bright square that moves by a tile in each frame. */
class Camera
{
public:
    Camera()
    {
        for (size_t i = 0; i < _buffers.size(); ++i)
        {
            _buffers.at(i) = cl::Buffer(CLScheduler::get().context(), CL_MEM_READ_ONLY, buffer_bytes);
            _pixels.at(i).resize(buffer_bytes);
        }
    }

    /** The buffer is used again four frames later. */
    const cl::Buffer &capture(size_t frame)
    {
        std::vector<uint8_t> &pixels = _pixels.at(frame % _pixels.size());
        std::fill(pixels.begin(), pixels.end(), 60);
        for (size_t y = 10; y < 50; ++y)
        {
            std::fill_n(&pixels[y * stride + frame * width / grid.columns + 10], 40, 220);
        }
        const cl::Buffer &buffer = _buffers.at(frame % _buffers.size());
        check_cl(CLScheduler::get().queue().enqueueWriteBuffer(buffer, CL_FALSE, 0, buffer_bytes, pixels.data()),
                 "capture a frame");
        return buffer;
    }

private:
    std::array<cl::Buffer, 4> _buffers;
    std::array<std::vector<uint8_t>, 4> _pixels;
};

struct Pending
{
    size_t frame;
    CLAsyncResult<StatisticsResult> meter;
    CLAsyncResult<HistogramResult> histogram;
    CLAsyncResult<StatisticsResult> motion;
};

/** Returns whether the results are those of the camera's scene. */
bool report(const Pending &pending)
{
    const std::vector<double> means = pending.meter.result().region_means();
    const std::vector<uint64_t> changed = pending.motion.result().region_counts();
    const auto brightest = static_cast<size_t>(std::max_element(means.begin(), means.end()) - means.begin());
    const auto moving = std::count_if(changed.begin(), changed.end(), [](uint64_t pixels) { return pixels > 100; });
    const uint64_t highlights = pending.histogram.result()[0].counts()[220];
    std::cout << "frame " << pending.frame << ": tile " << brightest << " is brightest, " << moving << " tiles move, "
              << highlights << " highlights\n";
    return brightest == pending.frame && moving == 2 && highlights == 1600;
}
} // namespace

int main()
try
{
    TensorInfo luma;
    luma.init(TensorShape(width, height), 1, DataType::U8, Strides(1, stride), 0, buffer_bytes);
    CLTensor current;
    CLTensor previous;
    current.allocator()->init(luma);
    previous.allocator()->init(luma);

    StatisticsInfo meter_info(Statistic::Mean);
    meter_info.grid = grid;
    CLStatistics meter;
    meter.configure(&current, meter_info);

    CLHistogram histogram;
    histogram.configure(&current, HistogramInfo(256, ValueRange{0, 256}));

    // The count of differences within a range is that of changed pixels.
    StatisticsInfo motion_info(Statistic::Count);
    motion_info.grid = grid;
    motion_info.selection.valid_range = {25, 255};
    CLStatistics motion;
    motion.configure(&current, &previous, nullptr, motion_info);

    CLTensor network_input;
    CLStandardize standardize;
    standardize.configure(&current, &network_input);
    network_input.allocator()->allocate();

    Camera camera;
    cl::Buffer last = camera.capture(0);
    std::deque<Pending> in_flight;
    bool is_right = true;
    for (size_t frame = 1; frame <= frames; ++frame)
    {
        previous.allocator()->import_memory(last).throw_if_error();
        last = camera.capture(frame);
        current.allocator()->import_memory(last).throw_if_error();
        in_flight.push_back({frame, meter.run_async(), histogram.run_async(), motion.run_async()});
        standardize.run(); // A network would be enqueued after this.

        // Only the frame before is waited for, so the device never runs dry.
        while (in_flight.size() > (frame < frames ? 1 : 0))
        {
            is_right = report(in_flight.front()) && is_right;
            in_flight.pop_front();
        }
    }
    CLScheduler::get().sync();
    return is_right ? 0 : 1;
}
catch (const std::exception &error)
{
    std::cerr << error.what() << '\n';
    return 1;
}
