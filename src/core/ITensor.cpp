#include "arm_compute/core/ITensor.h"

#include "arm_compute/core/Helpers.h"
#include "arm_compute/core/Utils.h"

#include <cstring>
#include <functional>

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

void ITensor::copy_from(
    const ITensor &source) // NOLINT(readability-make-member-function-const): it changes the elements
{
    const TensorShape &shape = source.info()->tensor_shape();
    const size_t element = info()->element_size();
    ARM_COMPUTE_ERROR_ON_MSG(
        source.info()->element_size() != element ||
            !std::equal(shape.begin(), shape.end(), info()->tensor_shape().begin(), std::less_equal<>()),
        "copy_from: " + to_string(shape) + " elements of " + std::to_string(source.info()->element_size()) +
            " bytes do not fit " + to_string(info()->tensor_shape()) + " of " + std::to_string(element));
    const bool has_dense_rows =
        info()->strides_in_bytes()[0] == element && source.info()->strides_in_bytes()[0] == element;
    const size_t run = has_dense_rows ? shape[0] : 1;
    for (size_t index = 0, count = shape.total_size(); index < count; index += run)
    {
        const Coordinates position = index2coords(shape, index);
        std::memmove(ptr_to_element(position), source.ptr_to_element(position), run * element);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
