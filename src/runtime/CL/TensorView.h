#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/core/TensorInfo.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Another description of a tensor's memory, for kernels alone. */
class TensorView final : public ICLTensor
{
public:
    TensorView(const ICLTensor *parent, TensorInfo info) : _parent(parent), _info(std::move(info))
    {
    }

    TensorInfo *info() const override
    {
        return &_info;
    }
    TensorInfo *info() override
    {
        return &_info;
    }
    uint8_t *buffer() const override
    {
        return _parent->buffer();
    }
    const cl::Buffer &cl_buffer() const override
    {
        return _parent->cl_buffer();
    }
    CLMemoryPlace memory_place() const override
    {
        return _parent->memory_place();
    }

protected:
    uint8_t *do_map(cl::CommandQueue & /*queue*/, bool /*blocking*/) override
    {
        throw_error("a view of a tensor cannot be mapped");
    }
    void do_unmap(cl::CommandQueue & /*queue*/) override
    {
    }

private:
    const ICLTensor *_parent;
    mutable TensorInfo _info;
};
} // namespace clstat_v1
} // namespace arm_compute
