#include "arm_compute/core/CL/ICLTensor.h"

namespace arm_compute
{
inline namespace clstat_v1
{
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
