#pragma once

#include "arm_compute/core/CL/OpenCL.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The kernels of a CLPixelFunction, with their tensors. */
class IPixelKernel
{
public:
    IPixelKernel() = default;
    IPixelKernel(const IPixelKernel &) = delete;
    IPixelKernel &operator=(const IPixelKernel &) = delete;
    virtual ~IPixelKernel() = default;

    virtual void enqueue(cl::CommandQueue &queue) = 0;
};
} // namespace clstat_v1
} // namespace arm_compute
