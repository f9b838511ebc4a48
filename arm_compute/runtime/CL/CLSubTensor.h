#pragma once

#include "arm_compute/core/CL/ICLTensor.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** A block of another tensor, with no copy. It follows the parent through padding, allocation and imports. */
class CLSubTensor : public ICLTensor
{
public:
    /** The block of @p shape that starts at @p coordinates. Throws unless it lies in @p parent, which must outlive it.
     */
    CLSubTensor(ICLTensor *parent, const TensorShape &shape, const Coordinates &coordinates);

    ICLTensor *parent() const;

    /** Maps the parent, on the queue of its context. */
    void map(bool blocking = true);
    void unmap();
    using ICLTensor::map;
    using ICLTensor::unmap;

    ITensorInfo *info() const override;
    ITensorInfo *info() override;
    uint8_t *buffer() const override;
    const cl::Buffer &cl_buffer() const override;
    CLMemoryPlace memory_place() const override;

protected:
    uint8_t *do_map(cl::CommandQueue &queue, bool blocking) override;
    void do_unmap(cl::CommandQueue &queue) override;

private:
    ICLTensor *_parent;
    std::unique_ptr<ITensorInfo> _info;
};
} // namespace clstat_v1
} // namespace arm_compute
