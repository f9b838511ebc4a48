#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "src/core/camera/CameraProblem.h"
#include "src/core/CL/cl_kernels/shared/camera.h"
#include "src/core/CL/kernels/order/Launch.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Adds a frame's zone sums, histogram, row sums and sharpness to totals that start at 0. */
class CLCameraKernel
{
public:
    /** @p luma may be null. */
    CLCameraKernel(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *luma,
                   const CameraProblem &problem);

    /** @p problem may have another CameraControl than the first. */
    void enqueue(cl::CommandQueue &queue, const CameraProblem &problem, const cl::Buffer &totals);

private:
    /** Chooses the bands and the lanes for a kernel's groups, and returns how many groups that makes. */
    size_t share_out(device::CameraJob &job, const Tiles &tiles, size_t group_size) const;

    const ICLTensor *_input;
    const ICLTensor *_luma;
    bool _is_cpu;
    size_t _compute_units;
    SmallKernel _zones;
    SmallKernel _sharpness;
};
} // namespace clstat_v1
} // namespace arm_compute
