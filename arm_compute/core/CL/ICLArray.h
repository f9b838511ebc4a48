#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/core/IArray.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** An array in an OpenCL buffer. The host reaches its values between map() and unmap(). */
template <typename T>
class ICLArray : public IArray<T>
{
public:
    using IArray<T>::IArray;

    virtual const cl::Buffer &cl_buffer() const = 0;

    /** Maps the buffer. Without @p blocking, wait for @p queue before touching it. */
    virtual void map(cl::CommandQueue &queue, bool blocking = true) = 0;
    virtual void unmap(cl::CommandQueue &queue) = 0;
};

using ICLCoordinates2DArray = ICLArray<Coordinates2D>;
} // namespace clstat_v1
} // namespace arm_compute
