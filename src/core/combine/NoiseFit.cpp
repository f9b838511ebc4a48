#include "src/core/combine/NoiseFit.h"

#include "src/core/Quantile.h"

#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using Pixels = std::vector<SampledPixel>;

// A difference beyond this many of its deviations holds a hit.
constexpr double cut = 4.5;

/** Calls @p take with each frame, another, and their difference in counts. Each pixel pairs them at another distance.
 */
template <typename Take>
void for_each_pair(const Pixels &pixels, size_t index, size_t frames, const Take &take)
{
    const SampledPixel &pixel = pixels[index];
    for (size_t frame = 0, other = 1 + index % (frames - 1); frame < frames;
         ++frame, other = other + 1 == frames ? 0 : other + 1)
    {
        const double difference = std::fabs(pixel.values[frame] - pixel.values[other]) * pixel.counts_per_unit;
        if (!std::isnan(difference))
        {
            take(frame, other, difference);
        }
    }
}

/** A few of the smallest steps between values, but at most a few counts. */
double least_bound_of(const Pixels &pixels, size_t frames)
{
    std::vector<double> steps;
    for (size_t i = 0; i < pixels.size(); i += 1 + pixels.size() / 4096)
    {
        for_each_pair(pixels, i, frames, [&](size_t, size_t, double step) { steps.push_back(step > 0 ? step : NAN); });
    }
    const double step = quantile_of(steps, 0.1);
    return std::isnan(step) ? 0 : 3.5 * std::min(step, 1.0);
}

/** Of one value, from the magnitudes of differences of two. */
double variance_of(std::vector<double> &differences, double least_bound)
{
    constexpr double median_magnitude = 0.6744897501960817;
    double deviation = median_of(differences) / median_magnitude;
    for (int round = 0; round < 4; ++round)
    {
        const double limit = std::max(cut * deviation, least_bound);
        double squares = 0;
        double count = 0;
        for (const double difference : differences)
        {
            squares += difference <= limit ? difference * difference : 0;
            count += difference <= limit ? 1 : 0;
        }
        deviation = std::sqrt(squares / count);
    }
    return deviation * deviation / 2;
}

/** Of the knots' shares of the sorted pixels. Stars are rare, so the shares halve towards the bright end. */
std::vector<size_t> ends_of_shares(size_t pixels, size_t frames)
{
    const size_t least = std::max<size_t>(500 / (frames - 1), 12);
    const size_t most = std::max(pixels / 12, least);
    std::vector<size_t> ends{0};
    while (ends.back() < pixels)
    {
        const size_t left = pixels - ends.back();
        const size_t share = std::clamp(std::min(left / 2, 3 * ends.back() + 4 * least), least, most);
        ends.push_back(left < share + least ? pixels : ends.back() + share);
    }
    return ends;
}

double variance_at(const StackModel &model, double counts)
{
    const std::vector<double> &levels = model.levels;
    const auto above = static_cast<size_t>(std::upper_bound(levels.begin(), levels.end(), counts) - levels.begin());
    if (above == 0)
    {
        return model.variances[0];
    }
    const double start = model.variances[above - 1];
    const double slope =
        above == levels.size() ? model.slope : (model.variances[above] - start) / (levels[above] - levels[above - 1]);
    return start + slope * (counts - levels[above - 1]);
}

void fit_curve(const Pixels &pixels, size_t frames, StackModel &model)
{
    const std::vector<size_t> ends = ends_of_shares(pixels.size(), frames);
    for (size_t share = 1; share < ends.size(); ++share)
    {
        std::vector<double> differences;
        const double least = pixels[ends[share - 1]].counts;
        double rises = 0;
        for (size_t i = ends[share - 1]; i < ends[share]; ++i)
        {
            rises += pixels[i].counts - least;
            for_each_pair(pixels, i, frames, [&](size_t, size_t, double step) { differences.push_back(step); });
        }
        if (!differences.empty())
        {
            model.levels.push_back(least + rises / static_cast<double>(ends[share] - ends[share - 1]));
            model.variances.push_back(variance_of(differences, model.least_bound));
        }
    }
    if (model.levels.empty())
    {
        return;
    }
    // A rise that may be chance would be far off at a star's level.
    const double middle = pixels[pixels.size() / 2].counts;
    const double rise = model.variances.back() - variance_at(model, middle);
    model.slope = rise > 0.25 * model.variances.back() ? rise / (model.levels.back() - middle) : 0;
}

/** The mean square of a frame's differences is its own variance plus the mean of the others'. */
void fit_frames(const Pixels &pixels, size_t frames, StackModel &model)
{
    std::vector<double> squares(frames);
    std::vector<double> counts(frames);
    for (int round = 0; round < 2; ++round)
    {
        std::vector<double> &noise = model.relative_noise;
        std::fill(squares.begin(), squares.end(), 0);
        std::fill(counts.begin(), counts.end(), 0);
        for (size_t i = 0; i < pixels.size(); ++i)
        {
            const double variance = variance_at(model, pixels[i].counts);
            for_each_pair(pixels, i, frames,
                          [&](size_t a, size_t b, double step)
                          {
                              const double square = step * step / variance;
                              const bool is_noise = square < cut * cut * (noise[a] * noise[a] + noise[b] * noise[b]) ||
                                                    (variance > 0 && step <= model.least_bound);
                              for (const size_t frame : {a, b})
                              {
                                  squares[frame] += is_noise ? square : 0;
                                  counts[frame] += is_noise ? 1 : 0;
                              }
                          });
        }
        const auto n = static_cast<double>(frames);
        const double mean = std::accumulate(squares.begin(), squares.end(), 0.0) /
                            std::accumulate(counts.begin(), counts.end(), 0.0) / 2;
        for (size_t frame = 0; frame < frames; ++frame)
        {
            const double own = (squares[frame] / counts[frame] * (n - 1) - mean * n) / (n - 2);
            noise[frame] = counts[frame] < 2000 ? 1 : std::sqrt(std::max(own, 0.02));
        }
    }
}

/** What most of the sorted pixels of high contrast need, for all but a few of their values to lie within three sigma.
 */
double fit_contrast(const Pixels &pixels, size_t frames, const StackModel &model)
{
    std::vector<double> needs;
    std::vector<double> distances;
    std::vector<double> changes;
    // Each contrast, and the noise as a share of it.
    std::vector<std::pair<double, double>> shares;
    for (const SampledPixel &pixel : pixels)
    {
        const double noise = std::sqrt(variance_at(model, pixel.counts)) / pixel.counts_per_unit;
        if (pixel.contrast > 6 * noise)
        {
            distances.resize(frames);
            for (size_t frame = 0; frame < frames; ++frame)
            {
                distances[frame] =
                    std::fabs(pixel.values[frame] - pixel.median) / std::max(model.relative_noise[frame], 0.5);
            }
            const size_t spared = frames / 16;
            const double distance =
                quantile_of(distances, 1 - static_cast<double>(spared) / static_cast<double>(frames - 1));
            changes.push_back(distance / pixel.contrast);
            shares.emplace_back(pixel.contrast, noise / pixel.contrast);
            needs.push_back(std::max(distance / 3 - noise, 0.0) / (pixel.contrast - 3 * noise));
        }
    }
    // Hits in most of the probed frames give a few pixels a false contrast.
    if (needs.size() < 20 + pixels.size() / 2000)
    {
        return 0;
    }
    // The brightest pixels are the cores of stars, which the seeing changes most. Their shot noise is a small share of
    // their contrast, so this costs little where the seeing is steady.
    const size_t cores = 8 + changes.size() / 32;
    changes.erase(changes.begin(), changes.end() - static_cast<ptrdiff_t>(cores));
    // At a level that only stars have, the curve holds the seeing too, but as a mean over cores and wings.
    std::sort(shares.rbegin(), shares.rend());
    std::vector<double> of_brightest;
    for (size_t i = 0; i < cores; ++i)
    {
        of_brightest.push_back(shares[i].second);
    }
    return std::max({2 * quantile_of(needs, 0.85), 0.6 * quantile_of(changes, 0.75), 1.5 * median_of(of_brightest)});
}
} // namespace

void fit_noise(Pixels &pixels, size_t frames, StackModel &model)
{
    if (frames < 2)
    {
        return;
    }
    std::stable_sort(pixels.begin(), pixels.end(),
                     [](const SampledPixel &a, const SampledPixel &b) { return a.counts < b.counts; });
    model.least_bound = least_bound_of(pixels, frames);
    fit_curve(pixels, frames, model);
    if (frames >= 3 && !model.levels.empty())
    {
        fit_frames(pixels, frames, model);
        model.noise_per_contrast = fit_contrast(pixels, frames, model);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
