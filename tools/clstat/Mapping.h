#pragma once

#include "arm_compute/runtime/CL/CLTensor.h"

#include <cstddef>
#include <cstdint>

namespace clstat::cli
{
/** Lets the host reach a tensor for as long as this lives. */
class Mapping
{
public:
    explicit Mapping(arm_compute::CLTensor &tensor) : _tensor(tensor)
    {
        _tensor.map();
    }
    Mapping(const Mapping &) = delete;
    Mapping &operator=(const Mapping &) = delete;
    ~Mapping()
    {
        try
        {
            _tensor.unmap();
        }
        catch (const std::exception &)
        {
            // The queue is broken, which its next use reports.
        }
    }

    /** Calls @p take with the start of each row and the number of values in it, in C order. */
    template <typename Take>
    void for_each_row(const Take &take) const
    {
        const arm_compute::ITensorInfo &info = *_tensor.info();
        const arm_compute::TensorShape &shape = info.tensor_shape();
        for (size_t row = 0; row < shape.total_size_upper(1); ++row)
        {
            const uint8_t *start = _tensor.buffer() + info.offset_first_element_in_bytes();
            for (size_t dimension = 1, rest = row; rest > 0; rest /= shape[dimension++])
            {
                start += rest % shape[dimension] * info.strides_in_bytes()[dimension];
            }
            take(start, shape[0] * info.num_channels());
        }
    }

private:
    arm_compute::CLTensor &_tensor;
};
} // namespace clstat::cli
