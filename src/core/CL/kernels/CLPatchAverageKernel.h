#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/cl_kernels/shared/patch_matches.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
device::AverageJob average_job_of(const PatchSearchProblem &problem, size_t own);

/** The type, channels, patch and step. */
CLBuildOptions patch_options_of(const PatchSearchProblem &problem);

/** Non-local means over the K best matches of a search. Its window is the rows of the output. */
class CLPatchAverageKernel : public ICLKernel
{
public:
    /** All tensors but the output are dense. The search's queries cover every pixel of the output's frames. */
    struct Operands
    {
        const ICLTensor *video;
        const ICLTensor *positions;
        const ICLTensor *distances;
        ICLTensor *output;
        cl::Buffer noise;   /**< A NoiseCurve. */
        cl::Buffer scale;   /**< The search's, whose units the distances have. */
        cl::Buffer weights; /**< A WeightedMatch for each match. */
    };

    void configure(const CLCompileContext &compile_context, const Operands &operands, const PatchSearchInfo &search,
                   const device::MatchWeighting &weighting);

    /** The frame of the video that was searched for, and the frame of the output that gets the result. */
    void set_frames(size_t own, size_t output);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    GroupedKernel _weigh;
    GroupedKernel _average;
    Operands _operands{};
    std::optional<PatchSearchProblem> _problem;
    device::MatchWeighting _weighting{};
    /** The pixels of a work-item. */
    size_t _run_width{1};
    size_t _run_height{1};
    size_t _band{1};
    size_t _own{0};
    size_t _output_frame{0};
};
} // namespace clstat_v1
} // namespace arm_compute
