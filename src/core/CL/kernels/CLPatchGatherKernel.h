#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Copies matched patches into a feature tensor. Its window is the rows of queries. */
class CLPatchGatherKernel : public ICLKernel
{
public:
    static Status validate(const ITensorInfo *video, const ITensorInfo *positions, const ITensorInfo *features,
                           const PatchGatherInfo &info);

    static TensorInfo features_info(const ITensorInfo &video, const PatchGatherInfo &info);

    /** The arguments must have passed validate(), and @p features be initialised. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *video, const ICLTensor *positions,
                   ICLTensor *features, const PatchGatherInfo &info);

    /** The frames that the video holds. */
    void set_frames(const FrameSpan &held);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    GroupedKernel _gather;
    /** The video, the positions and the features. */
    std::vector<ConfiguredTensor> _tensors;
    std::optional<PatchGatherInfo> _info;
    FrameSpan _held;
    uint64_t _launch_values{0};
};
} // namespace clstat_v1
} // namespace arm_compute
