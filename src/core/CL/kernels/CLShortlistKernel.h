#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/cl_kernels/shared/shortlist.h"
#include "src/core/CL/kernels/order/CountingTuning.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/CL/kernels/order/SetWalk.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Samples the inputs, and then makes their shortlist in one pass. See cl_kernels/shared/shortlist.h. */
class CLShortlistKernel : public ICLKernel
{
public:
    /** The memory of a run. */
    struct Buffers
    {
        cl::Buffer state;  /**< state_words(), which must be zero before the first run. */
        cl::Buffer values; /**< capacity() elements. */
    };

    /** @p plan is from plan_shortlist() for the same @p problem. Each kernel that reads the list has at least
     *  @p reading_groups; with 0, the list is never made. @p buffers is read by each run(), and may be filled after
     * this call.
     */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const SetProblem &problem, const device::ShortlistPlan &plan, const CountingTuning &tuning,
                   size_t reading_groups, const Buffers *buffers);

    size_t state_words() const;
    size_t capacity() const;

    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    SmallKernel _sample;
    SmallKernel _guess;
    std::optional<SetWalk> _walk;
    device::ShortlistPlan _plan{};
    size_t _sampling_groups{1};
    size_t _stage_bytes{0};
    size_t _state_words{0};
    const Buffers *_buffers{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute
