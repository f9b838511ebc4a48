#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/AxisOutputs.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/QuantilesResult.h"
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

/** The exact median, MAD and any quantiles of each channel, by selection on the device. Nothing is sorted or copied.
 *
 * Inputs and masks are those of CLStatistics. Tensors must outlive the function. They may be allocated after
 * configure(), and import other buffers between runs.
 */
class CLQuantiles : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLQuantiles(CLRuntimeContext *context = nullptr);
    CLQuantiles(CLQuantiles &&) noexcept;
    CLQuantiles &operator=(CLQuantiles &&) noexcept;
    ~CLQuantiles() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const QuantilesInfo &info = QuantilesInfo());

    /** Prepares for the pixels that @p mask, which may be null, selects. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const QuantilesInfo &info = QuantilesInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const QuantilesInfo &info = QuantilesInfo());

    /** Prepares for each line along @p axes. The results are the @p outputs that are not null, and stay on the device:
     *  there is no result(). @p mask may be null. F64 needs fp64 on the device.
     */
    void configure(const ICLTensor *input, const ICLTensor *mask, const ReductionAxes &axes,
                   const QuantilesOutputs &outputs, const QuantilesInfo &info = QuantilesInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const ReductionAxes &axes, const QuantilesOutputs &outputs,
                   const QuantilesInfo &info = QuantilesInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const ReductionAxes &axes,
                           const QuantilesOutputInfos &outputs, const QuantilesInfo &info = QuantilesInfo());
    static Status validate(const ITensorInfo *input, const QuantilesInfo &info = QuantilesInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask,
                           const QuantilesInfo &info = QuantilesInfo());

    /** Enqueues a run and returns at once. */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<QuantilesResult> run_async();

    /** Waits for the latest run. */
    QuantilesResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
