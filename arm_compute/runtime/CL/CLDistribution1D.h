#pragma once

#include "arm_compute/core/CL/ICLDistribution1D.h"
#include "arm_compute/runtime/CL/CLArray.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A distribution that owns its buffer. */
class CLDistribution1D : public ICLDistribution1D
{
public:
    /** Allocates at once. A null @p context means CLScheduler::get(). */
    CLDistribution1D(size_t num_bins, int32_t offset, uint32_t range, CLRuntimeContext *context = nullptr)
        : ICLDistribution1D(num_bins, offset, range), _bins(num_bins, context)
    {
    }

    /** Maps the buffer on the context's queue. Calls nest, and each needs its unmap(). */
    void map(bool blocking = true)
    {
        _bins.map(blocking);
    }
    void unmap()
    {
        _bins.unmap();
    }
    void map(cl::CommandQueue &queue, bool blocking = true) override
    {
        _bins.map(queue, blocking);
    }
    void unmap(cl::CommandQueue &queue) override
    {
        _bins.unmap(queue);
    }
    uint32_t *buffer() const override
    {
        return _bins.buffer();
    }
    const cl::Buffer &cl_buffer() const override
    {
        return _bins.cl_buffer();
    }

private:
    CLArray<uint32_t> _bins;
};
} // namespace clstat_v1
} // namespace arm_compute
