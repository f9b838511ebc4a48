#pragma once

#include "arm_compute/core/Dimensions.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Elements that one work-item handles along each dimension. Those not given are 1. */
class Steps : public Dimensions<unsigned int>
{
public:
    template <typename... Ts, typename = std::enable_if_t<(std::is_integral_v<Ts> && ...)>>
    Steps(Ts... steps) : Dimensions(steps...)
    {
        for (size_t d = sizeof...(steps); d < MAX_DIMS; ++d)
        {
            (*this)[d] = 1;
        }
    }
};
} // namespace clstat_v1
} // namespace arm_compute
