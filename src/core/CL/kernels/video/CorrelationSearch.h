#pragma once

#include "src/core/CL/cl_kernels/shared/patch_search.h"
#include "src/core/CL/kernels/GroupedKernel.h"
#include "src/core/CL/kernels/video/PatchSearchTuning.h"
#include "src/core/CL/kernels/video/VideoArguments.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** How a dense search of grey bytes goes by correlation: cl_kernels/video/correlation.h. */
struct CorrelationShape
{
    /** None if the search or the device does not allow it, whatever the window. */
    static std::optional<CorrelationShape> of(const PatchSearchProblem &problem, const CLDeviceDescription &device,
                                              const PatchSearchTuning &tuning, size_t band_rows);

    /** Enough for any window. */
    uint64_t staged_bytes(size_t slots) const;

    size_t pitch(size_t window) const;
    size_t height(size_t window, size_t rows) const;

    size_t patch;
    size_t run;
    size_t tags;
    size_t tile_columns;
    size_t tile_rows;
    size_t strips;
    size_t band_rows;
};

/** Stages the frames, and leaves the best match of each, or the K best of all, in the lists. */
class CorrelationSearch
{
public:
    struct Buffers
    {
        const cl::Buffer &centres;
        const cl::Buffer &staged;
        const cl::Buffer &lists;
        /** For the K best: as large as the lists, and a match for each query. */
        const cl::Buffer &entries;
        const cl::Buffer &bounds;
    };

    /** A smaller window would leave most of a warp without a candidate. */
    static constexpr unsigned least_window = 7;

    CorrelationSearch(const CLCompileContext &compile_context, const PatchSearchProblem &problem,
                      const CorrelationShape &shape, const PatchSearchTuning &tuning);

    /** Whether the kernel runs in the groups that it was built for. */
    bool fits() const;
    const cl::Kernel &kernel() const;

    void enqueue(cl::CommandQueue &queue, const device::PatchJob &job, const ICLTensor *video, const FrameSpan &frames,
                 const Buffers &buffers);

private:
    template <typename... Arguments>
    void enqueue_tasks(cl::CommandQueue &queue, const device::PatchJob &job, const device::CorrelationPlanes &planes,
                       size_t slots, const Arguments &...arguments);

    CorrelationShape _shape;
    uint64_t _launch_work;
    GroupedKernel _pairs;
    GroupedKernel _energies;
    GroupedKernel _search;
    GroupedKernel _sort;
};
} // namespace clstat_v1
} // namespace arm_compute
