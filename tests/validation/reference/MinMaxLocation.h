#pragma once

#include "tests/validation/SimpleTensor.h"

#include <cmath>
#include <vector>

namespace arm_compute::test::reference
{
/** Every place where @p image holds @p value, in row-major order. NaN stands for any NaN. */
inline std::vector<Coordinates2D> places_of(const HostTensor &image, double value)
{
    std::vector<Coordinates2D> places;
    for (size_t y = 0; y < image.height(); ++y)
    {
        for (size_t x = 0; x < image.width(); ++x)
        {
            if (std::isnan(value) ? std::isnan(image.at(x, y)) : image.at(x, y) == value)
            {
                places.push_back({static_cast<int32_t>(x), static_cast<int32_t>(y)});
            }
        }
    }
    return places;
}
} // namespace arm_compute::test::reference
