#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/core/ITensor.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A tensor in an OpenCL buffer. The host reaches it between map() and unmap(); kernels, at any other time. */
class ICLTensor : public ITensor
{
public:
    /** The buffer, which is null while the tensor has no memory. */
    virtual const cl::Buffer &cl_buffer() const = 0;

    /** Maps the buffer. Without @p blocking, wait for @p queue before touching it. */
    void map(cl::CommandQueue &queue, bool blocking = true);
    void unmap(cl::CommandQueue &queue);
    uint8_t *buffer() const override;

protected:
    virtual uint8_t *do_map(cl::CommandQueue &queue, bool blocking) = 0;
    virtual void do_unmap(cl::CommandQueue &queue) = 0;

private:
    uint8_t *_mapping{nullptr};
};

using ICLImage = ICLTensor;
} // namespace clstat_v1
} // namespace arm_compute
