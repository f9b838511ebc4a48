#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/core/ITensor.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Where a buffer's bytes lie, which tells whether an output shares any with an input in another buffer. */
struct CLMemoryPlace
{
    /** Asks the driver. @p buffer may be null. */
    static CLMemoryPlace of(const cl::Buffer &buffer);

    /** The buffer itself, or a sub-buffer's parent. */
    cl_mem whole{nullptr};
    /** Where the buffer starts in that. */
    size_t offset{0};
    /** Where it starts in the host's memory, if it was made from some. */
    const void *host{nullptr};
    /** The inode of the dma-buf that it was made from, or 0. */
    uint64_t dma_buf{0};
};

/** A tensor in an OpenCL buffer. The host reaches it between map() and unmap(); kernels, at any other time. */
class ICLTensor : public ITensor
{
public:
    /** The buffer, which is null while the tensor has no memory. */
    virtual const cl::Buffer &cl_buffer() const = 0;
    /** Functions with outputs call this at each run. Unless overridden, it asks the driver. */
    virtual CLMemoryPlace memory_place() const;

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
