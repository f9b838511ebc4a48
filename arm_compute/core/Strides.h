#pragma once

#include "arm_compute/core/Dimensions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Bytes from one element to the next along each dimension. A negative number, which wraps, runs backwards. */
class Strides : public Dimensions<size_t>
{
public:
    using Dimensions::Dimensions;

    /** A stride with its sign. */
    std::ptrdiff_t step(size_t dimension) const
    {
        return static_cast<std::ptrdiff_t>((*this)[dimension]);
    }

    /** A stride without its sign. */
    size_t distance(size_t dimension) const
    {
        return step(dimension) < 0 ? 0 - (*this)[dimension] : (*this)[dimension];
    }
};
} // namespace clstat_v1
} // namespace arm_compute
