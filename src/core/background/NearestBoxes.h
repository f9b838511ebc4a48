#pragma once

#include "arm_compute/core/Background.h"

#include <array>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Finds the nearest of a mesh's boxes that have values, in a k-d tree.
 *
 * On a grid, several boxes usually tie for the last place, and the order of the search decides among them. The tree has
 * the leaf size, the median splits and the best-first order of the one that photutils uses, so that both choose alike.
 */
class NearestBoxes
{
public:
    /** A squared distance, and the index of a box or a node. */
    struct Entry
    {
        double square;
        size_t index;
    };

    explicit NearestBoxes(const Mesh &mesh);

    /** Up to @p count, in no order. */
    std::vector<Entry> find(size_t box, size_t count) const;

private:
    using Point = std::array<double, 2>;

    struct Node
    {
        size_t first;
        size_t end;
        size_t axis{0};
        double split{0};
        /** The upper half follows it. 0 for a leaf. */
        size_t lower_half{0};
    };

    Point place_of(size_t box) const;
    /** The least and the greatest place. */
    std::array<Point, 2> extent_of(const Node &node) const;
    void divide(size_t node);

    size_t _columns;
    std::vector<size_t> _boxes;
    std::vector<Node> _nodes;
    std::array<Point, 2> _extent{};
};
} // namespace clstat_v1
} // namespace arm_compute
