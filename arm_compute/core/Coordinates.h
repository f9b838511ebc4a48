#pragma once

#include "arm_compute/core/Dimensions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The position of an element. Negative values reach into the padding. */
class Coordinates : public Dimensions<int>
{
public:
    using Dimensions::Dimensions;
};
} // namespace clstat_v1
} // namespace arm_compute
