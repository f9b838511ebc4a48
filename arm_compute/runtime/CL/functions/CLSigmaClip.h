#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/AxisOutputs.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/core/SigmaClipInfo.h"
#include "arm_compute/core/SigmaClipResult.h"
#include "arm_compute/runtime/CL/CLAsyncResult.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;
class CLRuntimeContext;
class ICLTensor;
class ITensorInfo;

/** Rejects each channel's outliers, again and again, and describes the values that are left.
 *
 * Inputs and masks are those of CLStatistics, and are never changed. Over whole images the results are exact, with the
 * same bits on every device. Tensors must outlive the function. They may be allocated after configure(), and import
 * other buffers between runs.
 */
class CLSigmaClip : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLSigmaClip(CLRuntimeContext *context = nullptr);
    CLSigmaClip(CLSigmaClip &&) noexcept;
    CLSigmaClip &operator=(CLSigmaClip &&) noexcept;
    ~CLSigmaClip() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const SigmaClipInfo &info = SigmaClipInfo());

    /** Prepares for the pixels that @p mask, which may be null, selects. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const SigmaClipInfo &info = SigmaClipInfo());

    /**
     * @param mask     Optional: selects pixels.
     * @param rejected Optional: receives 1 for each value that clipping rejected, and 0 for all others. U8 with the
     * shape and the channels of @p input, or with an empty info that this call fills in.
     */
    void configure(const ICLTensor *input, const ICLTensor *mask, ICLTensor *rejected,
                   const SigmaClipInfo &info = SigmaClipInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   ICLTensor *rejected, const SigmaClipInfo &info = SigmaClipInfo());

    /** Prepares for each line along @p axes. The results are the @p outputs that are not null, and stay on the device:
     *  there is no result(). @p mask may be null. F64 needs fp64 on the device.
     */
    void configure(const ICLTensor *input, const ICLTensor *mask, const ReductionAxes &axes,
                   const SigmaClipOutputs &outputs, const SigmaClipInfo &info = SigmaClipInfo(),
                   const FrameCorrection &correction = FrameCorrection());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const ReductionAxes &axes, const SigmaClipOutputs &outputs,
                   const SigmaClipInfo &info = SigmaClipInfo(), const FrameCorrection &correction = FrameCorrection());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const ReductionAxes &axes,
                           const SigmaClipOutputInfos &outputs, const SigmaClipInfo &info = SigmaClipInfo(),
                           const FrameCorrection &correction = FrameCorrection());
    static Status validate(const ITensorInfo *input, const SigmaClipInfo &info = SigmaClipInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask,
                           const SigmaClipInfo &info = SigmaClipInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const ITensorInfo *rejected,
                           const SigmaClipInfo &info = SigmaClipInfo());

    /** Enqueues a run. With a limit of up to 256 iterations it returns at once; else it waits to learn when they end.
     *
     * Where scales or weights are medians, it enqueues all the work and then waits for those medians alone. If one is
     * unusable, it throws a FrameMedianError, and the outputs mean nothing.
     */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<SigmaClipResult> run_async();

    /** Waits for the latest run. */
    SigmaClipResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
