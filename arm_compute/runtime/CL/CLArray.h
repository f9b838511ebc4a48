#pragma once

#include "arm_compute/core/CL/ICLArray.h"
#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** An array that owns its buffer. */
template <typename T>
class CLArray : public ICLArray<T>
{
public:
    /** No capacity and no buffer. */
    CLArray() = default;
    /** Allocates at once. A null @p context means CLScheduler::get(). */
    explicit CLArray(size_t max_num_values, CLRuntimeContext *context = nullptr)
        : ICLArray<T>(max_num_values), _context(context), _memory(context, max_num_values, sizeof(T))
    {
    }

    /** Maps the buffer on the context's queue. Calls nest, and each needs its unmap(). */
    void map(bool blocking = true)
    {
        map(scheduler_of(_context).queue(), blocking);
    }
    void unmap()
    {
        unmap(scheduler_of(_context).queue());
    }
    void map(cl::CommandQueue &queue, bool blocking = true) override
    {
        _memory.map(queue, blocking);
    }
    void unmap(cl::CommandQueue &queue) override
    {
        _memory.unmap(queue);
    }
    T *buffer() const override
    {
        return reinterpret_cast<T *>(_memory.mapping());
    }
    const cl::Buffer &cl_buffer() const override
    {
        return _memory.cl_buffer();
    }

private:
    CLRuntimeContext *_context{nullptr};
    CLMemory _memory;
};

using CLCoordinates2DArray = CLArray<Coordinates2D>;
} // namespace clstat_v1
} // namespace arm_compute
