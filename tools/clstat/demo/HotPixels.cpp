#include "tools/clstat/demo/HotPixels.h"

#include "arm_compute/runtime/CL/functions/CLSigmaClip.h"
#include "tools/clstat/Mapping.h"
#include "utils/Bytes.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <random>
#include <sstream>

namespace clstat::cli
{
namespace
{
using namespace arm_compute;

constexpr size_t exposures = 9;
constexpr unsigned int pixels_per_hot_one = 25;
constexpr unsigned int noise_amplitude = 3;

/** One after another. The generator's own numbers, unlike a distribution's, are the same in every library. */
std::vector<Colour> expose(const std::vector<Colour> &scene)
{
    std::minstd_rand random;
    const auto noisy = [&random](double level)
    {
        const auto noise = static_cast<double>(random() % (2 * noise_amplitude + 1)) - noise_amplitude;
        return std::clamp(std::round(level) + noise, 0.0, 255.0);
    };
    std::vector<Colour> pixels;
    for (size_t i = 0; i < exposures * scene.size(); ++i)
    {
        const Colour &colour = scene[i % scene.size()];
        const bool is_hot = random() % pixels_per_hot_one == 0;
        pixels.push_back(is_hot ? Colour{255, 255, 255}
                                : Colour{noisy(colour.red), noisy(colour.green), noisy(colour.blue)});
    }
    return pixels;
}

std::vector<Colour> clipped_mean(CLRuntimeContext &context, const std::vector<Colour> &pixels, size_t columns)
{
    CLTensor stack(&context);
    stack.allocator()->init(
        TensorInfo(TensorShape(columns, pixels.size() / columns / exposures, exposures), Format::RGB888));
    stack.allocator()->allocate();
    {
        const Mapping mapping(stack);
        uint8_t *next = stack.buffer();
        for (const Colour &pixel : pixels)
        {
            for (const double level : {pixel.red, pixel.green, pixel.blue})
            {
                *next++ = static_cast<uint8_t>(level);
            }
        }
    }

    CLTensor mean(&context);
    SigmaClipOutputs outputs;
    outputs.mean = &mean;
    SigmaClipInfo info;
    info.center = ClipCenter::Median;
    info.spread = ClipSpread::MAD;
    CLSigmaClip clip(&context);
    clip.configure(&stack, nullptr, ReductionAxes{2}, outputs, info);
    mean.allocator()->allocate();
    clip.run();

    std::vector<Colour> result;
    Mapping(mean).for_each_row(
        [&result](const uint8_t *row, size_t count)
        {
            for (size_t i = 0; i < count; i += 3)
            {
                result.push_back({io::load<float>(row, i), io::load<float>(row, i + 1), io::load<float>(row, i + 2)});
            }
        });
    return result;
}

/** Of the first of @p pictures. */
double largest_error(const std::vector<Colour> &pictures, const std::vector<Colour> &scene)
{
    double largest = 0;
    for (size_t i = 0; i < scene.size(); ++i)
    {
        largest = std::max({largest, std::abs(pictures[i].red - scene[i].red),
                            std::abs(pictures[i].green - scene[i].green), std::abs(pictures[i].blue - scene[i].blue)});
    }
    return largest;
}
} // namespace

std::string show_hot_pixels(CLRuntimeContext &context, const std::vector<Colour> &scene, size_t columns)
{
    const std::vector<Colour> pixels = expose(scene);
    const std::vector<Colour> combined = clipped_mean(context, pixels, columns);

    constexpr size_t gap = 2;
    std::vector<Colour> both;
    for (size_t start = 0; start < scene.size(); start += columns)
    {
        both.insert(both.end(), &pixels[start], &pixels[start] + columns);
        both.insert(both.end(), gap, Colour{0, 0, 0});
        both.insert(both.end(), &combined[start], &combined[start] + columns);
    }
    std::ostringstream text;
    text << std::fixed << std::setprecision(1) << "Left: one of " << exposures
         << " noisy exposures with hot pixels, up to " << largest_error(pixels, scene)
         << " levels wrong.\nRight: their mean after sigma clipping with median and MAD, at most "
         << largest_error(combined, scene) << ".\n";
    return draw_picture(both, 2 * columns + gap) + "\n" + text.str();
}
} // namespace clstat::cli
