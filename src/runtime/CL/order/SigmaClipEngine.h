#pragma once

#include "src/core/CL/kernels/CLSigmaClipKernel.h"
#include "src/core/CL/kernels/order/ByteMap.h"
#include "src/runtime/CL/order/Courier.h"
#include "src/runtime/CL/order/EngineHolder.h"
#include "src/runtime/CL/order/RankSelection.h"
#include "src/runtime/CL/order/Shortlist.h"

#include <memory>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Sigma clipping of whole images. What is left is always a range of values, a window, so no mask is kept: each
 *  iteration measures the values in the windows and then narrows those, all on the device.
 */
class SigmaClipEngine
{
public:
    using Result = SigmaClipResult;

    /** The request must be valid. @p rejected is optional, and must have its shape. */
    SigmaClipEngine(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                    const StatisticsInputs &inputs, const ICLTensor *rejected, const SigmaClipInfo &info,
                    const CountingTuning &tuning);
    // The kernels point into the object.
    SigmaClipEngine(const SigmaClipEngine &) = delete;
    SigmaClipEngine &operator=(const SigmaClipEngine &) = delete;

    /** Waits for the device only if the iterations have no limit, or one above 256. */
    CLAsyncResult<Result> run(cl::CommandQueue &queue);

    const Shortlist &shortlist() const
    {
        return _shortlist;
    }

private:
    const cl::Buffer &ranks() const;
    void enqueue_sums(cl::CommandQueue &queue, bool only_active);
    /** Returns how many rounds there were. */
    cl_uint enqueue_iterations(cl::CommandQueue &queue);
    bool changed_in(cl::CommandQueue &queue, cl_uint round) const;
    CLAsyncResult<Result> enqueue_reads(cl::CommandQueue &queue);

    std::shared_ptr<const ClipProblem> _problem;
    cl::Buffer _state;
    Shortlist _shortlist;
    CLSigmaClipKernel _kernel;
    std::optional<RankSelection> _selection;
    /** The second clears what lies outside a region. */
    std::optional<ByteMap> _mark;
    std::optional<ByteMap> _unmark;
    Courier _state_courier;
    std::optional<Courier> _rank_courier;
};
} // namespace clstat_v1
} // namespace arm_compute
