#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CL/cl_kernels/shared/order.h"
#include "src/core/CL/kernels/statistics/InputWalk.h"
#include "src/core/order/SetProblem.h"

#include <functional>
#include <optional>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Feeds the inputs to a kernel built on cl_kernels/order/sets.h, a chunk of sets at a time. */
class SetWalk
{
public:
    /** The index of the kernel's first argument after the SetChunk. */
    static constexpr unsigned int first_free_argument = InputWalk::first_free_argument + 1;

    /** A chunk has as many sets as may each have @p set_scratch_bytes; with 0, all of them. */
    SetWalk(const std::string &function_name, const CLCompileContext &compile_context, const cl::Kernel &kernel,
            const StatisticsInputs &inputs, const SetProblem &problem, const StatisticsTuning &tuning,
            ItemLimits limits, size_t set_scratch_bytes = 0);

    const SetProblem &problem() const
    {
        return _problem;
    }

    /** For another selection or region, which must take the same kernel. */
    void retarget(const SetProblem &problem);

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Its positions along x are the chunks. */
    Window window() const;

    size_t first_set(size_t chunk) const;
    size_t sets_in(size_t chunk) const;
    device::SetChunk argument_for(size_t chunk) const;

    /** The work-groups, if one launch reads all sets. */
    std::optional<size_t> groups_of_only_launch() const;

    /** About how many values one work-group reads. */
    uint64_t values_per_group() const;

    /** Enqueues all the launches that read the sets of @p chunk. */
    void enqueue(cl::CommandQueue &queue, cl::Kernel &kernel, size_t chunk) const;

    /** Passes the first set's inputs to a kernel that finds its own way, in up to @p groups work-groups. */
    void pass_inputs(cl::Kernel &kernel, size_t groups) const;

private:
    InputWalk _walk;
    SetProblem _problem;
    size_t _sets_per_chunk;
    std::function<LaunchPlan(const StatisticsProblem &)> _plan_for;
    LaunchPlan _plan;
    LaunchPlan _last_plan;
};
} // namespace clstat_v1
} // namespace arm_compute
