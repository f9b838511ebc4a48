#include "src/runtime/CL/video/PatchSearchEngine.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/CLPatchSearchKernel.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/runtime/CL/SameContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
struct PatchSearchEngine::Configuration
{
    CLVideo video;
    PatchSearchInfo info;
    CLPatchSearchKernel kernel{};
    size_t scratch_bytes{0};
};

PatchSearchEngine::PatchSearchEngine(const char *function_name, CLRuntimeContext *context)
    : VideoFunction(function_name, context)
{
}

PatchSearchEngine::~PatchSearchEngine() = default;

void PatchSearchEngine::configure(const CLCompileContext &compile_context, const PatchSearchTensors &tensors,
                                  const PatchSearchInfo &info, const std::optional<PatchSearchTuning> &tuning)
{
    const ICLTensor *video = tensors.video.tensor();
    const PatchSearchOperands<ITensorInfo> infos{info_of(video), info_of(tensors.flow), info_of(tensors.positions),
                                                 info_of(tensors.distances), info_of(tensors.indices)};
    const bool keeps_scale = tensors.scale() != nullptr;
    ARM_COMPUTE_ERROR_THROW_ON(named(_name, validate_patch_search(infos, info, keeps_scale)));
    PatchSearchProblem problem(*infos.video, info, infos.flow);
    problem.keeps_scale = keeps_scale;
    check_same_context(_name, compile_context, _context);
    check_capacity(tensors.video, problem.reach);
    initialise(compile_context, {{tensors.positions, problem.positions_info()},
                                 {tensors.distances, problem.distances_info()},
                                 {tensors.indices, problem.indices_info()}});

    // No engine is ever moved, so the address stays right.
    const auto make = [this, video, tensors, info, problem, tuning](const CLCompileContext &target)
    {
        auto next = std::make_unique<Configuration>(Configuration{tensors.video, info});
        next->kernel.configure(_name, target,
                               {video, tensors.flow, tensors.positions, tensors.distances, tensors.indices}, problem,
                               tuning.value_or(default_patch_search_tuning(target.description())));
        CLPatchSearchKernel::Buffers buffers;
        for (size_t i = 0; i < buffers.size(); ++i)
        {
            const uint64_t bytes = next->kernel.scratch_bytes().at(i);
            check_fits(target, bytes, "the search's scratch");
            buffers[i] = i == CLPatchSearchKernel::Range && problem.keeps_scale
                             ? tensors.scale
                             : CLMemory(_context, static_cast<size_t>(bytes), 1).cl_buffer();
            next->scratch_bytes += static_cast<size_t>(bytes);
        }
        next->kernel.set_scratch(scheduler_of(_context).queue(), buffers);
        return next;
    };
    _configuration.configure(compile_context, make);
}

void PatchSearchEngine::run(size_t frame)
{
    check_configured(_configuration.is_configured());
    const PatchSearchInfo &info = _configuration->info;
    run(frame, frames_around(_configuration->video, frame, info.past_frames, info.future_frames));
}

void PatchSearchEngine::run(size_t frame, const FrameSpan &searched)
{
    _configuration.run(
        [&](Configuration &configuration)
        {
            configuration.kernel.set_frames(frame, searched);
            scheduler_of(_context).enqueue(configuration.kernel);
        });
}

size_t PatchSearchEngine::scratch_bytes() const
{
    return _configuration.is_configured() ? _configuration->scratch_bytes : 0;
}
} // namespace clstat_v1
} // namespace arm_compute
