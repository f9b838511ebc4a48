#pragma once

#include "arm_compute/runtime/CL/CLTensor.h"
#include "tests/validation/Elements.h"

#include <algorithm>

namespace arm_compute::test
{
/** Keeps a tensor mapped for as long as it lives. */
class CLAccessor
{
public:
    explicit CLAccessor(CLTensor &tensor) : _tensor(tensor)
    {
        _tensor.map();
    }
    CLAccessor(const CLAccessor &) = delete;
    CLAccessor &operator=(const CLAccessor &) = delete;
    ~CLAccessor()
    {
        _tensor.unmap();
    }

    /** Stores @p values, and fills the padding with bytes that are a large value in every type. */
    void write(const HostTensor &values)
    {
        std::fill_n(_tensor.buffer(), _tensor.info()->total_size(), uint8_t{0x7B});
        write_elements(values, *_tensor.info(), _tensor.buffer());
    }

    HostTensor read() const
    {
        return read_elements(*_tensor.info(), _tensor.buffer());
    }

private:
    CLTensor &_tensor;
};

/** The metadata of a dense tensor for @p values. */
inline TensorInfo info_for(const HostTensor &values)
{
    return {values.shape(), values.num_channels(), values.data_type()};
}
} // namespace arm_compute::test
