#include "arm_compute/runtime/CL/CLSubTensor.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "arm_compute/runtime/CL/CLTensor.h"
#include "src/core/SubTensorInfo.h"

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
cl::CommandQueue &queue_of(const ICLTensor *tensor)
{
    while (const auto *part = dynamic_cast<const CLSubTensor *>(tensor))
    {
        tensor = part->parent();
    }
    const auto *whole = dynamic_cast<const CLTensor *>(tensor);
    return scheduler_of(whole != nullptr ? whole->context() : nullptr).queue();
}
} // namespace

CLSubTensor::CLSubTensor(ICLTensor *parent, const TensorShape &shape, const Coordinates &coordinates) : _parent(parent)
{
    ARM_COMPUTE_ERROR_ON_MSG(parent == nullptr, "CLSubTensor: the parent is null");
    _info = std::make_unique<SubTensorInfo>(parent->info(), shape, coordinates);
}

ICLTensor *CLSubTensor::parent() const
{
    return _parent;
}

void CLSubTensor::map(bool blocking)
{
    map(queue_of(_parent), blocking);
}

void CLSubTensor::unmap()
{
    unmap(queue_of(_parent));
}

ITensorInfo *CLSubTensor::info() const
{
    return _info.get();
}

ITensorInfo *CLSubTensor::info()
{
    return _info.get();
}

uint8_t *CLSubTensor::buffer() const
{
    return _parent->buffer();
}

const cl::Buffer &CLSubTensor::cl_buffer() const
{
    return _parent->cl_buffer();
}

CLMemoryPlace CLSubTensor::memory_place() const
{
    return _parent->memory_place();
}

uint8_t *CLSubTensor::do_map(cl::CommandQueue &queue, bool blocking)
{
    _parent->map(queue, blocking);
    return _parent->buffer();
}

void CLSubTensor::do_unmap(cl::CommandQueue &queue)
{
    _parent->unmap(queue);
}
} // namespace clstat_v1
} // namespace arm_compute
