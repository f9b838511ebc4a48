#include "arm_compute/core/ITensor.h"

namespace arm_compute
{
inline namespace clstat_v1
{
uint8_t *ITensor::ptr_to_element(const Coordinates &position) const
{
    uint8_t *start = buffer();
    ARM_COMPUTE_ERROR_ON_MSG(start == nullptr, "the tensor is not mapped; call map() before using its elements");
    return start + info()->offset_element_in_bytes(position);
}
} // namespace clstat_v1
} // namespace arm_compute
