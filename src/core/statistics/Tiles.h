#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/StatisticsInfo.h"
#include "src/core/CheckedSize.h"
#include "src/core/regions/Grouping.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A rectangle that is cut by a grid, or into tiles of one size. */
struct Tiles
{
    Tiles(const ImageRegion &whole, const TileGrid &given, const std::optional<TileSize> &size)
        : region(whole), covered(whole), grid(given)
    {
        if (size && whole.width != 0 && whole.height != 0)
        {
            const TileSize within{std::min(size->width, whole.width), std::min(size->height, whole.height)};
            grid = {divide_up(whole.width, within.width), divide_up(whole.height, within.height)};
            covered.width = grid.columns * within.width;
            covered.height = grid.rows * within.height;
        }
    }

    size_t count() const
    {
        return grid.columns * grid.rows;
    }

    ImageRegion tile(size_t index) const
    {
        const ImageRegion full = tile_of(covered, grid, index);
        return {full.x, full.y, std::min(full.width, region.x + region.width - full.x),
                std::min(full.height, region.y + region.height - full.y)};
    }

    TileSize largest() const
    {
        return {divide_up(covered.width, grid.columns), divide_up(covered.height, grid.rows)};
    }

    ImageRegion region;
    /** What the grid divides evenly. Tiles of one size may reach beyond the region, which cuts the last ones short. */
    ImageRegion covered;
    TileGrid grid;
};
} // namespace clstat_v1
} // namespace arm_compute
