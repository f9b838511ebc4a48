#include "src/core/camera/CameraProblem.h"
#include "src/core/CL/cl_kernels/shared/camera.h"
#include "src/core/ExactNumber.h"

#include <cstring>
#include <limits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
double quotient(const ExactNumber &sum, const ExactNumber &count)
{
    return count.is_zero() ? std::numeric_limits<double>::quiet_NaN() : sum.divided_by(count);
}
} // namespace

double ZoneSums::mean(size_t channel) const
{
    // Both are below 2^53.
    return static_cast<double>(sums.at(channel)) / static_cast<double>(count);
}

double ZoneSharpness::laplacian_variance() const
{
    const ExactNumber pixels(count);
    const ExactNumber sum{WideInteger(laplacian_sum)};
    return quotient(pixels * ExactNumber(laplacian_squares) + -(sum * sum), pixels * pixels);
}

double ZoneSharpness::sobel_energy() const
{
    return quotient(ExactNumber(sobel_squares), ExactNumber(count));
}

CameraResult::CameraResult(std::shared_ptr<const Format> format, std::shared_ptr<const int64_t> words)
    : _format(std::move(format)), _words(std::move(words))
{
}

TileGrid CameraResult::grid() const
{
    return _format->tiles.grid;
}

size_t CameraResult::num_zones() const
{
    return _format->tiles.count();
}

const int64_t *CameraResult::words_of(size_t zone) const
{
    ARM_COMPUTE_ERROR_ON_MSG(zone >= num_zones(), "there is no zone " + std::to_string(zone) + " in a result with " +
                                                      std::to_string(num_zones()));
    return _words.get() + zone * device::ZONE_WORDS;
}

ImageRegion CameraResult::place_of(size_t zone) const
{
    words_of(zone);
    return _format->tiles.tile(zone);
}

ZoneSums CameraResult::zone(size_t index) const
{
    const int64_t *words = words_of(index);
    ZoneSums found{static_cast<uint64_t>(words[0]), {}};
    for (size_t channel = 0; channel < _format->channels; ++channel)
    {
        found.sums.at(channel) = words[1 + _format->stored_channel(channel)];
    }
    return found;
}

ZoneSums CameraResult::all_zones() const
{
    ZoneSums all;
    for (size_t index = 0; index < num_zones(); ++index)
    {
        const ZoneSums one = zone(index);
        all.count += one.count;
        std::transform(all.sums.begin(), all.sums.end(), one.sums.begin(), all.sums.begin(), std::plus<>());
    }
    return all;
}

ZoneSharpness CameraResult::sharpness(size_t zone) const
{
    ARM_COMPUTE_ERROR_ON_MSG(!_format->info.sharpness_channel, "sharpness was not asked for; set sharpness_channel");
    const int64_t *words = words_of(zone) + device::ZONE_SUMS;
    const ImageRegion place = place_of(zone);
    return {uint64_t{place.width} * place.height, words[0], static_cast<uint64_t>(words[1]),
            static_cast<uint64_t>(words[2])};
}

ZoneSharpness CameraResult::sharpness() const
{
    ZoneSharpness all;
    for (size_t index = 0; index < num_zones(); ++index)
    {
        const ZoneSharpness one = sharpness(index);
        all.count += one.count;
        all.laplacian_sum += one.laplacian_sum;
        all.laplacian_squares += one.laplacian_squares;
        all.sobel_squares += one.sobel_squares;
    }
    return all;
}

std::vector<uint32_t> CameraResult::narrow_words(size_t first, size_t count) const
{
    std::vector<uint32_t> words(count);
    std::memcpy(words.data(), reinterpret_cast<const char *>(_words.get()) + first * sizeof(uint32_t),
                count * sizeof(uint32_t));
    return words;
}

std::vector<uint32_t> CameraResult::histogram() const
{
    ARM_COMPUTE_ERROR_ON_MSG(_format->info.bins == 0, "a histogram was not asked for; set bins");
    return narrow_words(_format->histogram_at, _format->info.bins);
}

std::vector<uint32_t> CameraResult::row_sums() const
{
    ARM_COMPUTE_ERROR_ON_MSG(!_format->info.with_row_sums, "row sums were not asked for; set with_row_sums");
    return narrow_words(_format->rows_at, _format->tiles.region.height);
}
} // namespace clstat_v1
} // namespace arm_compute
