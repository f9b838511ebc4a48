#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/CLPatchReportKernel.h"
#include "src/core/CL/kernels/CLPatchStageKernel.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/video/CorrelationSearch.h"
#include "src/core/CL/kernels/video/PatchSearchPlan.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The kernels of a patch search, from staging the frames to writing the outputs. Its window is the rows of queries. */
class CLPatchSearchKernel : public ICLKernel
{
public:
    enum Scratch : size_t
    {
        Staged,
        Range, /**< For half precision, or else a VideoScale. */
        Lists,
        Order,
        Hits, /**< Holds the winners of the parts first. */
        Bounds,
        Counts,
        NumScratch
    };
    using Buffers = std::array<cl::Buffer, NumScratch>;

    /** Of the kernels that compare patches. */
    static CLBuildOptions search_options(const PatchSearchPlan &plan, const CLDeviceDescription &device);

    /** The operands must have passed validate_patch_search(). */
    void configure(const char *function_name, const CLCompileContext &compile_context,
                   const PatchSearchOperands<ICLTensor> &tensors, const PatchSearchProblem &problem,
                   const PatchSearchTuning &tuning);

    std::array<uint64_t, NumScratch> scratch_bytes() const;

    /** Takes buffers of scratch_bytes(), and gives them their first contents. */
    void set_scratch(cl::CommandQueue &queue, const Buffers &buffers);

    /** The frame of the queries, and those to search, which include it. */
    void set_frames(size_t frame, const FrameSpan &searched);

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    using Job = device::PatchJob;
    using Traversal = PatchSearchPlan::Traversal;

    void build_correlation(const CLCompileContext &compile_context, const PatchSearchTuning &tuning);
    void build_search(const CLCompileContext &compile_context, const PatchSearchTuning &tuning);
    Job job_for(size_t first_row, size_t rows) const;
    const cl::Buffer &centres() const;
    void search(cl::CommandQueue &queue, const Job &job);
    void collect(cl::CommandQueue &queue, const Job &job);

    template <typename... Arguments>
    void enqueue_parts(cl::CommandQueue &queue, GroupedKernel &kernel, Traversal traversal, const Job &job,
                       size_t parts, const Arguments &...arguments);

    std::string _name;
    PatchSearchOperands<ICLTensor> _tensors;
    std::vector<ConfiguredTensor> _configured;
    std::optional<PatchSearchProblem> _problem;
    std::optional<PatchSearchPlan> _plan;
    /** Takes the place of the plan's staging and search. */
    std::optional<CorrelationSearch> _correlation;
    uint64_t _correlation_bytes{0};
    Buffers _buffers;
    size_t _frame{0};
    FrameSpan _searched;

    std::optional<CLPatchStageKernel> _stage;
    GroupedKernel _search;
    GroupedKernel _bound;
    GroupedKernel _collect;
    GroupedKernel _sort;
    std::optional<CLPatchReportKernel> _report;
    /** Kept for its memory. */
    std::vector<PatchSearchPlan::Launch> _launches;
};
} // namespace clstat_v1
} // namespace arm_compute
