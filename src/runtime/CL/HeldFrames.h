#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/AxisOutputs.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;

/** Cuts a function's arguments down to the frames that a CLFrameRing among its inputs holds.
 *
 * An engine is first made from the arguments as they are, which checks them and sizes the outputs for a full ring,
 * while this takes note of the rings. Whenever those hold other slots, Planned makes the engine again from now(). So no
 * engine knows of rings. All tensors may be null.
 */
class HeldFrames
{
public:
    /** Cuts nothing. */
    HeldFrames();
    HeldFrames(HeldFrames &&other) noexcept;
    HeldFrames &operator=(HeldFrames &&other) noexcept;
    ~HeldFrames();

    /** Whether the rings hold the slots that this cuts for. */
    bool is_current() const;

    /** For the slots that the rings hold now. Throws if those differ between them. */
    HeldFrames now(const CLCompileContext &compile_context) const;

    /** Comes before each run. It enqueues copies only if a failed push has left a gap between the frames. */
    void gather();

    /** The input, a second image or a mask. */
    const ICLTensor *input(const ICLTensor *tensor);
    StatisticsInputs inputs(const StatisticsInputs &tensors);
    /** The input of a function that has no result for an empty ring. */
    const ICLTensor *nonempty_input(const ICLTensor *tensor, const char *function_name);

    /** An output with a part for each frame. Its frames run along its last dimension, but for one of @p copies. */
    ICLTensor *output(ICLTensor *tensor, size_t copies = 1);
    /** An output with an element for each line along @p reduced. */
    ICLTensor *output(ICLTensor *tensor, const ReductionAxes &reduced, size_t copies = 1);
    AxisStatisticsOutputs outputs(AxisStatisticsOutputs all, const ReductionAxes &reduced);
    QuantilesOutputs outputs(QuantilesOutputs all, const ReductionAxes &reduced, size_t quantiles);
    SigmaClipOutputs outputs(SigmaClipOutputs all, const ReductionAxes &reduced);

    /** A tensor of one frame has fewer dimensions, from whose end the axes must not count. */
    ReductionAxes axes(ReductionAxes reduced) const;
    FrameCorrection correction(FrameCorrection all, const ReductionAxes &reduced) const;

private:
    struct State;

    bool cuts() const;
    bool cuts_lines(const ReductionAxes &reduced) const;

    /** Null without a ring. */
    std::unique_ptr<State> _state;
};
} // namespace clstat_v1
} // namespace arm_compute
