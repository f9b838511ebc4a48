// A camera's loop, from RAW10 frames to a network's int8 input. docs/camera.md walks through it.
#include "arm_compute/runtime/CL/CLFunctions.h"
#include "arm_compute/runtime/CL/CLScheduler.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "arm_compute/runtime/CL/CLTransfers.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <deque>
#include <exception>
#include <numeric>
#include <vector>

using namespace arm_compute;

namespace
{
constexpr size_t width = 1280;
constexpr size_t height = 720;
constexpr size_t stride = 1664; // A row takes 1600 bytes, and the driver pads it.
constexpr BayerFormat raw10{BayerOrder::RGGB, 10, true};
constexpr size_t frames = 12;
constexpr size_t network_side = 224;

/** Warm light gives a sensor much red and little blue. The loop must find that out. */
constexpr std::array<double, 4> illuminant{0.8, 1, 1, 0.4};
constexpr double target_luma = 0.25;

/** Stands in for a driver with three buffers. It films grey squares, and a lamp that saturates green before the rest.
 */
class Sensor
{
public:
    Sensor()
    {
        for (size_t i = 0; i < _buffers.size(); ++i)
        {
            _buffers.at(i) = cl::Buffer(CLScheduler::get().context(), CL_MEM_READ_ONLY, stride * height);
            _bytes.at(i).resize(stride * height);
        }
    }

    const cl::Buffer &capture(size_t frame, double exposure)
    {
        std::vector<uint8_t> &bytes = _bytes.at(frame % _bytes.size());
        std::fill(bytes.begin(), bytes.end(), 0);
        for (size_t y = 0; y < height; ++y)
        {
            for (size_t x = 0; x < width; ++x)
            {
                const double light = x < 200 && y < 200 ? 5 : 0.5 + 0.25 * static_cast<double>((x / 64 + y / 64) % 5);
                const double level = std::min(exposure * light * illuminant.at(y % 2 * 2 + x % 2), 1023.0);
                const auto sample = static_cast<unsigned int>(std::lround(level));
                bytes[y * stride + x / 4 * 5 + x % 4] = static_cast<uint8_t>(sample >> 2U);
                bytes[y * stride + x / 4 * 5 + 4] |= static_cast<uint8_t>((sample & 3U) << (x % 4 * 2));
            }
        }
        const cl::Buffer &buffer = _buffers.at(frame % _buffers.size());
        check_cl(CLScheduler::get().queue().enqueueWriteBuffer(buffer, CL_FALSE, 0, bytes.size(), bytes.data()),
                 "capture a frame");
        return buffer;
    }

private:
    std::array<cl::Buffer, 3> _buffers;
    std::array<std::vector<uint8_t>, 3> _bytes;
};

struct Settings
{
    double exposure{20};
    double red_gain{1};
    double blue_gain{1};
};

struct Pending
{
    size_t frame;
    Settings settings;
    CLAsyncResult<CameraResult> statistics;
    CLAsyncResult<std::shared_ptr<const CLBlock>> tensor;
};

/** From 0 to 1. */
double mean_luma(const std::vector<uint32_t> &counts)
{
    double sum = 0;
    for (size_t bin = 0; bin < counts.size(); ++bin)
    {
        sum += (static_cast<double>(bin) + 0.5) / static_cast<double>(counts.size()) * counts[bin];
    }
    return sum / std::accumulate(counts.begin(), counts.end(), 0.0);
}

/** The settings that a frame calls for, given those that it was taken with. White balance takes the world for grey. */
Settings adjusted(const Settings &used, const CameraResult &found)
{
    Settings next = used;
    next.exposure *= std::clamp(target_luma / mean_luma(found.histogram()), 0.25, 4.0);
    if (const ZoneSums all = found.all_zones(); all.sums[0] != 0 && all.sums[3] != 0)
    {
        const double green = (all.mean(1) + all.mean(2)) / 2;
        next.red_gain = green / all.mean(0);
        next.blue_gain = green / all.mean(3);
    }
    return next;
}

/** The mean of a network's input, in the real values that its steps stand for. */
double mean_of(const CLBlock &block, const ITensorInfo &info)
{
    const auto *steps = reinterpret_cast<const int8_t *>(block.host);
    const size_t count = info.tensor_shape().total_size();
    const UniformQuantizationInfo quantization = info.quantization_info().uniform();
    const double mean_step = std::accumulate(steps, steps + count, 0.0) / static_cast<double>(count);
    return (mean_step - quantization.offset) * quantization.scale;
}
} // namespace

int main()
try
{
    CLTensor frame;
    frame.allocator()->init(bayer_frame(raw10, width, height, stride));

    CameraStatisticsInfo metering;
    metering.bayer = raw10;
    metering.grid = {16, 12};
    metering.sharpness_channel = 1;
    CLTensor luma;
    CLCameraStatistics meter;
    meter.configure(&frame, &luma, metering);

    // The middle of the luma image, in the shape that the Arm Compute Library's networks take.
    CLTensor network_input;
    network_input.allocator()->init(TensorInfo(TensorShape(1, network_side, network_side), 1, DataType::QASYMM8_SIGNED,
                                               QuantizationInfo(1.0F / 32, 0)));
    StandardizeInfo standardizing;
    standardizing.crop = {(width / 2 - network_side) / 2, (height / 2 - network_side) / 2, network_side, network_side};
    CLStandardize standardize;
    standardize.configure(&luma, &network_input, standardizing);
    luma.allocator()->allocate();
    network_input.allocator()->allocate();

    Sensor sensor;
    CLTransfers transfers;
    Settings settings;
    std::deque<Pending> in_flight;
    bool has_converged = false;
    for (size_t number = 0; number < frames; ++number)
    {
        frame.allocator()->import_memory(sensor.capture(number, settings.exposure)).throw_if_error();
        metering.weights = {0.299 * settings.red_gain, 0.2935, 0.2935, 0.114 * settings.blue_gain};
        meter.set_control(metering);
        const CLAsyncResult<CameraResult> statistics = meter.run_async();
        standardize.run(); // A network on the GPU would be enqueued after this.
        in_flight.push_back({number, settings, statistics, transfers.read_async(network_input)});

        // Only the frame before is waited for, so the device never runs dry.
        for (; in_flight.size() > (number + 1 < frames ? 1 : 0); in_flight.pop_front())
        {
            const Pending &done = in_flight.front();
            const CameraResult found = done.statistics.result();
            const double brightness = mean_luma(found.histogram());
            const double tensor_mean = mean_of(*done.tensor.result(), *network_input.info());
            std::printf("frame %2zu: exposure %5.1f, gains %.3f and %.3f, luma %.3f, focus %5.0f, tensor mean %5.2f\n",
                        done.frame, done.settings.exposure, done.settings.red_gain, done.settings.blue_gain, brightness,
                        found.sharpness().laplacian_variance(), tensor_mean);
            settings = adjusted(done.settings, found);
            has_converged = std::abs(brightness - target_luma) < 0.005 && std::abs(tensor_mean) < 0.02 &&
                            std::abs(done.settings.red_gain * illuminant[0] - 1) < 0.01 &&
                            std::abs(done.settings.blue_gain * illuminant[3] - 1) < 0.01;
        }
    }
    return has_converged ? 0 : 1;
}
catch (const std::exception &error)
{
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
