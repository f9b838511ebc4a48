#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/runtime/CL/CLTensorAllocator.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A tensor that owns or imports its buffer. */
class CLTensor : public ICLTensor
{
public:
    /** Touches no OpenCL. A null @p context means CLScheduler::get(). */
    CLTensor(CLRuntimeContext *context = nullptr);

    CLTensorAllocator *allocator();
    CLRuntimeContext *context() const;

    /** Maps the buffer on the context's queue. Calls nest, and each needs its unmap(). */
    void map(bool blocking = true);
    void unmap();
    using ICLTensor::map;
    using ICLTensor::unmap;

    TensorInfo *info() const override;
    TensorInfo *info() override;
    uint8_t *buffer() const override;
    const cl::Buffer &cl_buffer() const override;
    CLMemoryPlace memory_place() const override;

protected:
    uint8_t *do_map(cl::CommandQueue &queue, bool blocking) override;
    void do_unmap(cl::CommandQueue &queue) override;

private:
    // Kernels ask for padding through the info() of const inputs.
    mutable CLTensorAllocator _allocator;
};

using CLImage = CLTensor;
} // namespace clstat_v1
} // namespace arm_compute
