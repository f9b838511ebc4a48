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
class CLRegions;
class CLRuntimeContext;
class ICLTensor;
class ITensorInfo;

/** Norms of an image or of the exact difference of two, pooled over channels. Takes the tensors that CLStatistics
 * takes. */
class CLNorm : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLNorm(CLRuntimeContext *context = nullptr);
    CLNorm(CLNorm &&) noexcept;
    CLNorm &operator=(CLNorm &&) noexcept;
    ~CLNorm() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const NormInfo &info = NormInfo());

    /** Prepares for the norms of `input - second` where @p mask selects. Either of the two may be null.
     *
     * No overload takes two tensors, since a second U8 image could be mistaken for a mask.
     */
    void configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask,
                   const NormInfo &info = NormInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                   const ICLTensor *mask, const NormInfo &info = NormInfo());

    /** Prepares for a result for each of @p regions. Each run first copies the labelled pixels, region by region. */
    void configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask, const CLRegions &regions,
                   const NormInfo &info = NormInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                   const ICLTensor *mask, const CLRegions &regions, const NormInfo &info = NormInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const NormInfo &info = NormInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                           const NormInfo &info = NormInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                           const CLRegions &regions, const NormInfo &info = NormInfo());

    /** Enqueues a run and returns at once. */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<NormResult> run_async();

    /** Waits for the latest run. */
    NormResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
