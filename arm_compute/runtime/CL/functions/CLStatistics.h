#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/StatisticsInfo.h"
#include "arm_compute/core/StatisticsResult.h"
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

/** Any choice of exact statistics of an image, per channel, reading each pixel once.
 *
 * Inputs are U8, S8, U16, S16, U32, S32, F16, F32 or F64, with 1 to 4 interleaved channels and any strides. Dimensions
 * 2 and 3 make a batch, with a result for each image. A mask is U8 with one channel, and has the shape of the input
 * or of one of its images; non-zero selects.
 *
 * Without a second image or labels, the input may be QASYMM8 or QASYMM8_SIGNED too. The selection and the results are
 * then of its real values.
 *
 * Tensors must outlive the function. They may be allocated after configure(), and import other buffers between runs.
 */
class CLStatistics : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLStatistics(CLRuntimeContext *context = nullptr);
    CLStatistics(CLStatistics &&) noexcept;
    CLStatistics &operator=(CLStatistics &&) noexcept;
    ~CLStatistics() override;

    /** Prepares for every pixel of @p input. */
    void configure(const ICLTensor *input, const StatisticsInfo &info = StatisticsInfo());

    /** Prepares for the pixels that @p mask, which may be null, selects. */
    void configure(const ICLTensor *input, const ICLTensor *mask, const StatisticsInfo &info = StatisticsInfo());

    /** Prepares for the statistics of `|input - second|`, of two tensors of one shape and type.
     *
     * The sums are those of the exact differences; the extrema those of the differences rounded to `double`.
     * @p second and @p mask may be null.
     */
    void configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask,
                   const StatisticsInfo &info = StatisticsInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                   const ICLTensor *mask, const StatisticsInfo &info = StatisticsInfo());

    /** Prepares for a result for each of @p regions. Each run first copies the labelled pixels, region by region. */
    void configure(const ICLTensor *input, const ICLTensor *second, const ICLTensor *mask, const CLRegions &regions,
                   const StatisticsInfo &info = StatisticsInfo());

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, const ICLTensor *second,
                   const ICLTensor *mask, const CLRegions &regions, const StatisticsInfo &info = StatisticsInfo());

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const StatisticsInfo &info = StatisticsInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *mask,
                           const StatisticsInfo &info = StatisticsInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                           const StatisticsInfo &info = StatisticsInfo());
    static Status validate(const ITensorInfo *input, const ITensorInfo *second, const ITensorInfo *mask,
                           const CLRegions &regions, const StatisticsInfo &info = StatisticsInfo());

    /** Gives later runs other numbers for the rules that configure() was given. It neither compiles nor waits. */
    void set_selection(const Selection &selection);
    /** Likewise for the region, which must have pixels, and as many tiles as before. */
    void set_region(const ImageRegion &region);

    /** Enqueues a run and returns at once. */
    void run() override;

    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<StatisticsResult> run_async();

    /** Waits for the latest run. */
    StatisticsResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
