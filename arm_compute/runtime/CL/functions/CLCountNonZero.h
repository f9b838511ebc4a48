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

/** The number of non-zero values: NaN and subnormals count, -0 does not. Takes the tensors that CLStatistics takes. */
class CLCountNonZero : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLCountNonZero(CLRuntimeContext *context = nullptr);
    CLCountNonZero(CLCountNonZero &&) noexcept;
    CLCountNonZero &operator=(CLCountNonZero &&) noexcept;
    ~CLCountNonZero() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const CountNonZeroInfo &info = CountNonZeroInfo());

    /** Prepares for the pixels that @p mask, which may be null, selects. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const CountNonZeroInfo &info = CountNonZeroInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const CountNonZeroInfo &info = CountNonZeroInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const CountNonZeroInfo &info = CountNonZeroInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask,
                           const CountNonZeroInfo &info = CountNonZeroInfo());

    /** Enqueues a run and returns at once. */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<CountResult> run_async();

    /** Waits for the latest run. */
    CountResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
