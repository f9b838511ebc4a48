#pragma once

#include "arm_compute/core/StatisticsInfo.h"

#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The pixels of a label image, sorted by label. */
struct Grouping
{
    /** @p labels are dense, and below @p count. */
    Grouping(const std::vector<int32_t> &labels, size_t image_width, size_t image_height, size_t count);

    size_t regions() const
    {
        return starts.size() - 1;
    }

    /** The pixels that are in a region. */
    size_t labelled() const
    {
        return starts.back();
    }

    size_t width;
    size_t height;
    /** Row-major numbers: each region's in rising order, and at the end those that are in none. */
    std::vector<uint32_t> pixels;
    /** Where each region starts among those, and where the last ends. */
    std::vector<uint32_t> starts;

    /** Likewise for pieces: large regions are cut up, so that a launch's groups get like shares. There is at least one.
     */
    std::vector<uint32_t> pieces;
    /** Where each region starts among the pieces, and where the last ends. An empty region has none. */
    std::vector<uint32_t> first_pieces;
    size_t longest_piece{0};
};

/** One of the tiles that cover a rectangle. */
ImageRegion tile_of(const ImageRegion &covered, const TileGrid &grid, size_t index);
} // namespace clstat_v1
} // namespace arm_compute
