#include "src/core/regions/Grouping.h"

#include <algorithm>
#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// Shorter pieces are not worth their records, and longer ones leave much of a GPU idle.
constexpr size_t least_piece_limit = 4096;
constexpr size_t most_piece_limit = 65536;
} // namespace

Grouping::Grouping(const std::vector<int32_t> &labels, size_t image_width, size_t image_height, size_t count)
    : width(image_width), height(image_height), pixels(labels.size()), starts(count + 1)
{
    const auto slot_of = [count](int32_t label)
    {
        return label < 0 ? count : static_cast<size_t>(label);
    };
    std::vector<uint32_t> next(count + 1);
    for (const int32_t label : labels)
    {
        ++next[slot_of(label)];
    }
    std::exclusive_scan(next.begin(), next.end(), starts.begin(), 0U);
    next = starts;
    for (uint32_t pixel = 0; pixel < labels.size(); ++pixel)
    {
        pixels[next[slot_of(labels[pixel])]++] = pixel;
    }

    const size_t limit = std::clamp(2 * labelled() / count, least_piece_limit, most_piece_limit);
    for (size_t region = 0; region < count; ++region)
    {
        first_pieces.push_back(static_cast<uint32_t>(pieces.size()));
        for (size_t start = starts[region]; start < starts[region + 1]; start += limit)
        {
            pieces.push_back(static_cast<uint32_t>(start));
            longest_piece = std::max(longest_piece, std::min(limit, starts[region + 1] - start));
        }
    }
    first_pieces.push_back(static_cast<uint32_t>(pieces.size()));
    pieces.resize(std::max<size_t>(pieces.size(), 1) + 1, starts.back());
}

ImageRegion tile_of(const ImageRegion &covered, const TileGrid &grid, size_t index)
{
    const auto edge = [](uint64_t tile, uint64_t tiles, uint64_t size)
    {
        return static_cast<size_t>(tile * size / tiles);
    };
    const size_t column = index % grid.columns;
    const size_t row = index / grid.columns;
    const size_t x = edge(column, grid.columns, covered.width);
    const size_t y = edge(row, grid.rows, covered.height);
    return {covered.x + x, covered.y + y, edge(column + 1, grid.columns, covered.width) - x,
            edge(row + 1, grid.rows, covered.height) - y};
}
} // namespace clstat_v1
} // namespace arm_compute
