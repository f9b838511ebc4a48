#include "src/core/CL/kernels/video/WindowOrder.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
using device::WindowPlace;

std::vector<WindowPlace> places_in_tie_order(const PatchSearchInfo &info)
{
    const auto width = static_cast<uint16_t>(info.window_width);
    std::vector<WindowPlace> places;
    for (uint16_t row = 0; row < width; ++row)
    {
        for (uint16_t column = 0; column < width; ++column)
        {
            places.push_back({column, row, 0, 0});
        }
    }
    const auto tie_penalty = [&](const WindowPlace &place)
    {
        const int x = place.column - width / 2;
        const int y = place.row - width / 2;
        return info.ties == PatchTies::SmallestDisplacement ? x * x + y * y : 0;
    };
    const auto is_nearer = [&](const WindowPlace &a, const WindowPlace &b)
    {
        return tie_penalty(a) < tie_penalty(b);
    };
    std::stable_sort(places.begin(), places.end(), is_nearer);
    for (WindowPlace &place : places)
    {
        const auto [first, end] = std::equal_range(places.begin(), places.end(), place, is_nearer);
        place.first_peer = static_cast<uint16_t>(first - places.begin());
        place.peers = static_cast<uint16_t>(end - first);
    }
    return places;
}

size_t tag_table_words(size_t tags)
{
    return 2 * tags + size_t{3} * device::ROW_LANES;
}

std::vector<uint32_t> tag_tables(const PatchSearchInfo &info, size_t slots, size_t tags)
{
    const size_t width = info.window_width;
    const std::vector<WindowPlace> places = places_in_tie_order(info);
    std::vector<uint32_t> tables(tag_table_words(tags));
    for (size_t slot = 0; slot < slots; ++slot)
    {
        for (size_t i = 0; i < places.size(); ++i)
        {
            const WindowPlace &place = places[i];
            const size_t tag = place.first_peer * slots + slot * place.peers + (i - place.first_peer);
            const size_t code = (slot << device::PLACE_BITS | place.row) << device::PLACE_BITS | place.column;
            tables.at(tag) = static_cast<uint32_t>(code);
            tables.at(tags + device::ROW_LANES + (slot * width + place.row) * width + place.column) =
                static_cast<uint32_t>(tag);
        }
    }
    return tables;
}
} // namespace clstat_v1
} // namespace arm_compute
