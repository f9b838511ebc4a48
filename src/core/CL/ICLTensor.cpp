#include "arm_compute/core/CL/ICLTensor.h"

#include "src/core/CL/Query.h"

namespace arm_compute
{
inline namespace clstat_v1
{
CLMemoryPlace CLMemoryPlace::of(const cl::Buffer &buffer)
{
    const char *action = "query where a buffer lies";
    CLMemoryPlace place{buffer()};
    if (buffer() == nullptr)
    {
        return place;
    }
    cl_mem parent = nullptr;
    check_cl(clGetMemObjectInfo(buffer(), CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, nullptr), action);
    if (parent != nullptr)
    {
        // The parent is only a name here, since its owner may have released it.
        place.whole = parent;
        place.offset = query<CL_MEM_OFFSET>(buffer, action);
    }
    if ((query<CL_MEM_FLAGS>(buffer, action) & CL_MEM_USE_HOST_PTR) != 0)
    {
        place.host = query<CL_MEM_HOST_PTR>(buffer, action);
    }
    return place;
}

CLMemoryPlace ICLTensor::memory_place() const
{
    return CLMemoryPlace::of(cl_buffer());
}

void ICLTensor::map(cl::CommandQueue &queue, bool blocking)
{
    _mapping = do_map(queue, blocking);
}

void ICLTensor::unmap(cl::CommandQueue &queue)
{
    do_unmap(queue);
    _mapping = nullptr;
}

uint8_t *ICLTensor::buffer() const
{
    return _mapping;
}
} // namespace clstat_v1
} // namespace arm_compute
