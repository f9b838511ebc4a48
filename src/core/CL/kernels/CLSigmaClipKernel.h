#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/CLShortlistKernel.h"
#include "src/core/CL/kernels/order/Launch.h"
#include "src/core/CL/kernels/order/SetWalk.h"
#include "src/core/order/Clipping.h"

#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Adds the exact sums of the values in each window to the state of a ClipProblem, and moves the windows. */
class CLSigmaClipKernel : public ICLKernel
{
public:
    /** @p state and the optional @p shortlist are read by each run(), and may be filled after this call. */
    void configure(const char *function_name, const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                   const ClipProblem &problem, const cl::Buffer *state, const CLShortlistKernel::Buffers *shortlist);

    /** Likewise without the steps, for windows that the host moves. */
    void configure_sums(const char *function_name, const CLCompileContext &compile_context,
                        const StatisticsInputs &inputs, const ClipProblem &problem, const cl::Buffer *state);

    /** Throws, naming the cause, unless every tensor can be read now. */
    void check_ready() const;

    /** Those that can read a shortlist; 0 if the inputs take several launches. */
    size_t listing_groups() const;

    /** Whether the following runs skip the windows that are not active. */
    void set_only_active(bool only_active);

    /** Enqueues the sums. */
    void run(const Window &window, cl::CommandQueue &queue) override;

    /** @p ranks holds the records of selection, if the iterations need them. @p round counts from 1. */
    void enqueue_step(cl::CommandQueue &queue, device::ClipStepKind step, const cl::Buffer &ranks, cl_uint round = 0);

private:
    SmallKernel _step;
    std::optional<SetWalk> _walk;
    device::ClipStepParameters _clip{};
    bool _only_active{false};
    const cl::Buffer *_state{nullptr};
    const CLShortlistKernel::Buffers *_shortlist{nullptr};
};
} // namespace clstat_v1
} // namespace arm_compute
