#pragma once

#include "arm_compute/core/Dimensions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Bytes from one element to the next along each dimension. */
class Strides : public Dimensions<size_t>
{
public:
    using Dimensions::Dimensions;
};
} // namespace clstat_v1
} // namespace arm_compute
