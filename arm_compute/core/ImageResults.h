#pragma once

#include "arm_compute/core/Error.h"

#include <cstddef>
#include <functional>
#include <string>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What one run found for each channel: of a whole tensor, or with the option `per_image` of each of its images.
 *
 * Cheap to copy; it outlives later runs and the function itself.
 */
template <typename Channel>
class ImageResults
{
public:
    /** Its sets are numbered through the regions of each image in turn. */
    using Reader = std::function<Channel(size_t set, size_t channel)>;

    ImageResults(size_t images, size_t channels, Reader reader, size_t regions = 1)
        : _images(images), _regions(regions), _regions_per_image(regions), _channels(channels),
          _reader(std::move(reader))
    {
    }

    size_t num_channels() const
    {
        return _channels;
    }

    /** 1 without `per_image`. */
    size_t num_images() const
    {
        return _images;
    }

    /** The tiles of a grid; else 1. */
    size_t num_regions() const
    {
        return _regions;
    }

    /** One channel's result. If there are several images or tiles, first select one with image() or region(). */
    Channel operator[](size_t channel) const
    {
        ARM_COMPUTE_ERROR_ON_MSG(_images != 1, "there are results for " + std::to_string(_images) +
                                                   " images; select one with image(), or turn per_image off");
        ARM_COMPUTE_ERROR_ON_MSG(_regions != 1, "there are results for " + std::to_string(_regions) +
                                                    " tiles; select one with region()");
        check_index("channel", channel, _channels);
        return _reader(_first, channel);
    }

    /** The results for one image. Images are numbered along dimension 2 first, then 3. */
    ImageResults image(size_t index) const
    {
        check_index("image", index, _images);
        ImageResults one = *this;
        one._first += index * _regions_per_image;
        one._images = 1;
        return one;
    }

    /** The results for one tile. */
    ImageResults region(size_t index) const
    {
        check_index("region", index, _regions);
        ImageResults one = *this;
        one._first += index;
        one._regions = 1;
        return one;
    }

private:
    static void check_index(const char *noun, size_t index, size_t count)
    {
        ARM_COMPUTE_ERROR_ON_MSG(index >= count, "there is no result for " + std::string(noun) + " " +
                                                     std::to_string(index) + "; the run has " + std::to_string(count));
    }

    size_t _first{0};
    size_t _images;
    size_t _regions;
    size_t _regions_per_image;
    size_t _channels;
    Reader _reader;
};
} // namespace clstat_v1
} // namespace arm_compute
