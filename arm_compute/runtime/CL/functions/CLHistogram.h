#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/core/HistogramInfo.h"
#include "arm_compute/core/HistogramResult.h"
#include "arm_compute/runtime/CL/CLAsyncResult.h"
#include "arm_compute/runtime/CL/CLDistribution1D.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The histogram of each channel, bin for bin that of `numpy.histogram` on float64, with 64-bit counts.
 *
 * Inputs and masks are those of CLStatistics. Tensors must outlive the function. They may be allocated after
 * configure(), and import other buffers between runs.
 */
class CLHistogram : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLHistogram(CLRuntimeContext *context = nullptr);
    CLHistogram(CLHistogram &&) noexcept;
    CLHistogram &operator=(CLHistogram &&) noexcept;
    ~CLHistogram() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const HistogramInfo &info = HistogramInfo());

    /** Prepares for the pixels that @p mask, which may be null, selects. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const HistogramInfo &info);

    /** The Arm Compute Library's form: counts one U8 image into @p output, in place of a result(). Counts stop at
     *  2^32 - 1.
     */
    void configure(const ICLImage *input, ICLDistribution1D *output);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *mask,
                   const HistogramInfo &info);
    void configure(const CLCompileContext &compile_context, const ICLImage *input, ICLDistribution1D *output);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const HistogramInfo &info = HistogramInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask, const HistogramInfo &info);
    static Status validate(const ITensorInfo *input, const IDistribution1D *output);

    /** As those of CLStatistics. */
    void set_selection(const Selection &selection);
    void set_region(const ImageRegion &region);
    /** Likewise for the first and the last edge, if configure() was given them. */
    void set_range(const ValueRange &range);

    /** Enqueues a run and returns at once. */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<HistogramResult> run_async();

    /** Waits for the latest run. */
    HistogramResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
