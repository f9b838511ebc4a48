#pragma once

#include "arm_compute/core/AxisInfo.h"
#include "arm_compute/core/AxisOutputs.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;
class CLRuntimeContext;

/** Count, sum, mean, deviation, and extrema with their indices, of every line along some axes, in one pass.
 *
 * Inputs and masks are those of CLStatistics; F64 needs fp64 on the device. The results are tensors on the device.
 * Tensors must outlive the function. They may be allocated after configure(), and import other buffers between runs.
 */
class CLAxisStatistics : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLAxisStatistics(CLRuntimeContext *context = nullptr);
    CLAxisStatistics(CLAxisStatistics &&) noexcept;
    CLAxisStatistics &operator=(CLAxisStatistics &&) noexcept;
    ~CLAxisStatistics() override;

    /** Prepares to fill the @p outputs that are not null. @p mask may be null. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const ReductionAxes &axes,
                   const AxisStatisticsOutputs &outputs, const AxisStatisticsInfo &info = AxisStatisticsInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const ReductionAxes &axes, const AxisStatisticsOutputs &outputs,
                   const AxisStatisticsInfo &info = AxisStatisticsInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const ReductionAxes &axes,
                           const AxisStatisticsOutputInfos &outputs,
                           const AxisStatisticsInfo &info = AxisStatisticsInfo());

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
