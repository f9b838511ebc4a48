#pragma once

#include "arm_compute/core/TensorShape.h"
#include "tests/datasets/TestLevel.h"

#include <vector>

namespace arm_compute::test::datasets
{
/** Few enough pixels for a simulator, yet whole and partial blocks, and a batch. */
inline std::vector<TensorShape> tiny_shapes()
{
    return {{1, 1}, {67, 3}, {19, 2, 2}};
}

/** Single images, from one pixel to several work-groups. */
inline std::vector<TensorShape> image_shapes()
{
    std::vector<TensorShape> shapes{{1, 1}, {7, 1}, {1, 70}, {16, 16}, {33, 9}, {64, 5}, {131, 37}, {4099, 3}};
    if (is_full_run())
    {
        shapes.insert(shapes.end(), {{3, 9001}, {70001, 1}, {640, 480}});
    }
    return shapes;
}

/** Batches along dimension 2, dimension 3 and both. */
inline std::vector<TensorShape> batch_shapes()
{
    std::vector<TensorShape> shapes{{1, 1, 5}, {32, 4, 3}, {21, 6, 1, 2}, {45, 7, 3, 2}, {5, 3, 70}};
    if (is_full_run())
    {
        shapes.insert(shapes.end(), {{8, 8, 1030}, {255, 129, 2, 2}});
    }
    return shapes;
}

inline std::vector<TensorShape> image_and_batch_shapes()
{
    std::vector<TensorShape> shapes = image_shapes();
    for (const TensorShape &shape : batch_shapes())
    {
        shapes.push_back(shape);
    }
    return shapes;
}

inline std::vector<TensorShape> empty_shapes()
{
    return {{0, 0}, {0, 5}, {5, 0}, {0, 3, 2}, {4, 3, 0}};
}

/** Every width up to two of the largest blocks, in pixels of @p pixel_size bytes, and a few more. */
inline std::vector<size_t> widths_around_blocks(size_t pixel_size)
{
    std::vector<size_t> widths(128 / pixel_size + 5);
    for (size_t i = 0; i < widths.size(); ++i)
    {
        widths[i] = i + 1;
    }
    return widths;
}

/** The widths on and beside 2^n and 3 * 2^n pixels, where runs and work-groups end, up to @p largest. */
inline std::vector<size_t> widths_around_groups(size_t largest)
{
    std::vector<size_t> widths;
    for (size_t power = 32; power <= largest; power *= 2)
    {
        const size_t between = power / 4 * 3;
        widths.insert(widths.end(), {between - 1, between, between + 1, power - 1, power, power + 1});
    }
    return widths;
}
} // namespace arm_compute::test::datasets
