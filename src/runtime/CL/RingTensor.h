#pragma once

#include "arm_compute/runtime/CL/CLTensor.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The tensor of a CLFrameRing. It holds the frames from `first` to before `end`, with frame t in slot `t % capacity`.
 */
class RingTensor final : public CLTensor
{
public:
    using CLTensor::CLTensor;

    size_t capacity() const
    {
        return info()->dimension(2);
    }

    size_t first{0};
    size_t end{0};
};
} // namespace clstat_v1
} // namespace arm_compute
