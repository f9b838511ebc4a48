#include "src/core/background/NearestBoxes.h"

#include <algorithm>
#include <cmath>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
using Entry = NearestBoxes::Entry;

/** The least comes first. std::pop_heap() would order equal entries in another way. */
struct Heap
{
    void push(const Entry &entry)
    {
        entries.push_back(entry);
        for (size_t at = entries.size() - 1; at != 0 && entries[at].square < entries[(at - 1) / 2].square;
             at = (at - 1) / 2)
        {
            std::swap(entries[at], entries[(at - 1) / 2]);
        }
    }

    Entry pop()
    {
        const Entry least = entries.front();
        entries.front() = entries.back();
        entries.pop_back();
        for (size_t at = 0, child = 1; child < entries.size(); at = child, child = 2 * at + 1)
        {
            child += child + 1 < entries.size() && entries[child + 1].square < entries[child].square ? 1 : 0;
            if (entries[child].square >= entries[at].square)
            {
                break;
            }
            std::swap(entries[at], entries[child]);
        }
        return least;
    }

    std::vector<Entry> entries;
};
} // namespace

NearestBoxes::NearestBoxes(const Mesh &mesh) : _columns(mesh.columns)
{
    for (size_t box = 0; box < mesh.values.size(); ++box)
    {
        _boxes.insert(_boxes.end(), std::isnan(mesh.values[box]) ? 0 : 1, box);
    }
    _nodes.push_back({0, _boxes.size()});
    _extent = extent_of(_nodes[0]);
    for (size_t node = 0; node < _nodes.size(); ++node)
    {
        divide(node);
    }
}

NearestBoxes::Point NearestBoxes::place_of(size_t box) const
{
    const size_t row = box / _columns;
    return {static_cast<double>(row), static_cast<double>(box % _columns)};
}

std::array<NearestBoxes::Point, 2> NearestBoxes::extent_of(const Node &node) const
{
    std::array<Point, 2> ends{Point{INFINITY, INFINITY}, Point{0, 0}};
    for (size_t i = node.first; i < node.end; ++i)
    {
        const Point place = place_of(_boxes[i]);
        ends = {Point{std::min(ends[0][0], place[0]), std::min(ends[0][1], place[1])},
                Point{std::max(ends[1][0], place[0]), std::max(ends[1][1], place[1])}};
    }
    return ends;
}

void NearestBoxes::divide(size_t node)
{
    constexpr size_t leaf_size = 10;
    Node own = _nodes[node];
    if (own.end - own.first <= leaf_size)
    {
        return;
    }
    const auto [least, greatest] = extent_of(own);
    own.axis = greatest[1] - least[1] > greatest[0] - least[0] ? 1 : 0;
    const auto first = _boxes.begin() + static_cast<ptrdiff_t>(own.first);
    const auto end = _boxes.begin() + static_cast<ptrdiff_t>(own.end);
    const auto middle = first + (end - first) / 2;
    std::nth_element(first, middle, end,
                     [&](size_t a, size_t b) { return place_of(a)[own.axis] < place_of(b)[own.axis]; });
    own.split = place_of(*middle)[own.axis];
    const auto is_below = [&](size_t box)
    {
        return place_of(box)[own.axis] < own.split;
    };
    auto cut = std::partition(first, middle, is_below);
    if (cut == first)
    {
        own.split = std::nextafter(own.split, INFINITY);
        cut = std::partition(first, end, is_below);
    }
    own.lower_half = _nodes.size();
    _nodes[node] = own;
    _nodes.push_back({own.first, static_cast<size_t>(cut - _boxes.begin())});
    _nodes.push_back({_nodes.back().end, own.end});
}

std::vector<Entry> NearestBoxes::find(size_t box, size_t count) const
{
    /** A node, and the squared gap to its cell along each axis. */
    struct Visit
    {
        size_t node;
        Point gaps;
    };
    const Point place = place_of(box);
    const auto gap = [&](size_t axis)
    {
        return std::pow(std::max({_extent[0][axis] - place[axis], place[axis] - _extent[1][axis], 0.0}), 2);
    };
    std::vector<Visit> visits{{0, {gap(0), gap(1)}}};
    Heap waiting{{{gap(0) + gap(1), 0}}};
    // Its squares are negative, which puts the farthest first.
    Heap found;
    const auto reach = [&]
    {
        return found.entries.size() < count ? INFINITY : -found.entries[0].square;
    };
    while (!waiting.entries.empty() && waiting.entries[0].square <= reach())
    {
        const Entry next = waiting.pop();
        Visit near = visits[next.index];
        while (_nodes[near.node].lower_half != 0)
        {
            const Node &node = _nodes[near.node];
            const size_t side = place[node.axis] < node.split ? 0 : 1;
            Visit far{node.lower_half + 1 - side, near.gaps};
            far.gaps[node.axis] = std::pow(place[node.axis] - node.split, 2);
            const double square = next.square + (far.gaps[node.axis] - near.gaps[node.axis]);
            if (square <= reach())
            {
                waiting.push({square, visits.size()});
                visits.push_back(far);
            }
            near.node = node.lower_half + side;
        }
        for (size_t i = _nodes[near.node].first; i < _nodes[near.node].end; ++i)
        {
            const Point other = place_of(_boxes[i]);
            const double square = std::pow(other[0] - place[0], 2) + std::pow(other[1] - place[1], 2);
            if (square < reach())
            {
                found.entries.size() == count ? static_cast<void>(found.pop()) : void();
                found.push({-square, _boxes[i]});
            }
        }
    }
    for (Entry &entry : found.entries)
    {
        entry.square = -entry.square;
    }
    return found.entries;
}
} // namespace clstat_v1
} // namespace arm_compute
