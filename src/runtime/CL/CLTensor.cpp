#include "arm_compute/runtime/CL/CLTensor.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
CLTensor::CLTensor(CLRuntimeContext *context) : _allocator(context)
{
}

CLTensorAllocator *CLTensor::allocator()
{
    return &_allocator;
}

CLRuntimeContext *CLTensor::context() const
{
    return _allocator._context;
}

void CLTensor::map(bool blocking)
{
    map(scheduler_of(context()).queue(), blocking);
}

void CLTensor::unmap()
{
    unmap(scheduler_of(context()).queue());
}

TensorInfo *CLTensor::info() const
{
    return &_allocator.info();
}

TensorInfo *CLTensor::info()
{
    return &_allocator.info();
}

uint8_t *CLTensor::buffer() const
{
    return _allocator._memory.mapping();
}

const cl::Buffer &CLTensor::cl_buffer() const
{
    return _allocator._memory.cl_buffer();
}

CLMemoryPlace CLTensor::memory_place() const
{
    return _allocator._memory.place();
}

uint8_t *CLTensor::do_map(cl::CommandQueue &queue, bool blocking)
{
    return _allocator._memory.map(queue, blocking);
}

void CLTensor::do_unmap(cl::CommandQueue &queue)
{
    _allocator._memory.unmap(queue);
}
} // namespace clstat_v1
} // namespace arm_compute
