#include "arm_compute/core/Iterator.h"

namespace arm_compute
{
inline namespace clstat_v1
{
Iterator::Iterator(const ITensor *tensor, const Window &window)
{
    ARM_COMPUTE_ERROR_ON_MSG(tensor == nullptr, "Iterator: the tensor is null");
    _first_element = tensor->ptr_to_element(Coordinates());

    const Strides &strides = tensor->info()->strides_in_bytes();
    size_t start = 0;
    for (size_t d = 0; d < MAX_DIMS; ++d)
    {
        _steps[d] = static_cast<std::ptrdiff_t>(strides[d] * window[d].step());
        start += strides[d] * window[d].start();
    }
    _offsets.fill(static_cast<std::ptrdiff_t>(start));
}
} // namespace clstat_v1
} // namespace arm_compute
