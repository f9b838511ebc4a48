#pragma once

#include "arm_compute/core/Window.h"
#include "src/core/CL/cl_kernels/shared/statistics.h"
#include "src/core/CL/kernels/ConfiguredTensor.h"
#include "src/core/CL/kernels/KernelFilter.h"
#include "src/core/CL/kernels/statistics/LaunchPlan.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"

#include <array>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Feeds the inputs to any kernel built on cl_kernels/statistics/block.h, whose first arguments they are. */
class InputWalk
{
public:
    /** The index of the kernel's first argument of its own. */
    static constexpr unsigned int first_free_argument = 4;

    /** Asks tensors that are still resizable for the padding that aligns their rows. */
    InputWalk(const std::string &function_name, const cl::Context &context, const StatisticsInputs &inputs,
              const StatisticsProblem &problem);

    /** For another selection or region, which must take the same kernel. */
    void retarget(const StatisticsProblem &problem);

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Enqueues one launch of @p plan, whose slices count from the corner of @p region, on the tensors' present layout.
     */
    void enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, const ImageRegion &region, const LaunchPlan &plan,
                 size_t index) const;

    /** Passes the inputs to a kernel that finds its own way through @p region, in up to @p groups work-groups. */
    void pass_inputs(cl::Kernel &kernel, const ImageRegion &region, size_t groups) const;

private:
    /** Passes the buffers, and returns a job with the tensors' layouts from a corner on. */
    device::Job start_job(cl::Kernel &kernel, size_t x, size_t y) const;

    std::array<ConfiguredTensor, 3> _tensors;
    device::Filter _filter;
    size_t _depth;
    size_t _tiles;
    Tiles _tiling;
    bool _is_split;
};

device::Filter filter_for(const StatisticsProblem &problem);

/** A window whose positions along x are the launches of @p plan. */
Window window_of_launches(const LaunchPlan &plan);
} // namespace clstat_v1
} // namespace arm_compute
