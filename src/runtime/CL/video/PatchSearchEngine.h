#pragma once

#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/runtime/CL/Planned.h"
#include "src/runtime/CL/video/VideoFunction.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** All but the video may be null. */
struct PatchSearchTensors
{
    CLVideo video;
    const ICLTensor *flow{nullptr};
    ICLTensor *positions{nullptr};
    ICLTensor *distances{nullptr};
    ICLTensor *indices{nullptr};
    /** Gets each run's VideoScale. Float distances are then F32 in its units. */
    cl::Buffer scale{};
};

/** A patch search with its scratch: what CLPatchSearch and CLVideoDenoise run. */
class PatchSearchEngine : public VideoFunction
{
public:
    PatchSearchEngine(const char *function_name, CLRuntimeContext *context);
    ~PatchSearchEngine();

    /** If this throws, any earlier configuration stays. */
    void configure(const CLCompileContext &compile_context, const PatchSearchTensors &tensors,
                   const PatchSearchInfo &info, const std::optional<PatchSearchTuning> &tuning = std::nullopt);

    /** Searches the frames around @p frame that the video holds. */
    void run(size_t frame);
    /** Searches just these, which must be in reach of @p frame. */
    void run(size_t frame, const FrameSpan &searched);

    size_t scratch_bytes() const;

private:
    struct Configuration;
    Planned<Configuration> _configuration;
};
} // namespace clstat_v1
} // namespace arm_compute
