#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/ReductionResults.h"
#include "arm_compute/core/StatisticsInfo.h"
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

/** The exact sum of each channel's values, absolute values or squares. Takes the tensors that CLStatistics takes. */
class CLSum : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLSum(CLRuntimeContext *context = nullptr);
    CLSum(CLSum &&) noexcept;
    CLSum &operator=(CLSum &&) noexcept;
    ~CLSum() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const SumInfo &info = SumInfo());

    /** Prepares for the pixels that @p mask, which may be null, selects. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const SumInfo &info = SumInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const SumInfo &info = SumInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const SumInfo &info = SumInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const SumInfo &info = SumInfo());

    /** Enqueues a run and returns at once. */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<SumResult> run_async();

    /** Waits for the latest run. */
    SumResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
