#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/core/IDistribution1D.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A distribution in an OpenCL buffer. The host reaches its bins between map() and unmap(). */
class ICLDistribution1D : public IDistribution1D
{
public:
    using IDistribution1D::IDistribution1D;

    virtual const cl::Buffer &cl_buffer() const = 0;

    /** Maps the buffer. Without @p blocking, wait for @p queue before touching it. */
    virtual void map(cl::CommandQueue &queue, bool blocking = true) = 0;
    virtual void unmap(cl::CommandQueue &queue) = 0;
};
} // namespace clstat_v1
} // namespace arm_compute
