#pragma once

#include "arm_compute/core/CameraStatistics.h"
#include "arm_compute/core/Error.h"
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

/** What a camera's exposure, white-balance and focus loops need, exactly and straight from the sensor's buffer.
 *
 * The input is one frame: Bayer, as bayer_frame() describes it, or U8 or U16 with 1 to 4 channels, such as a
 * yuv_view(). One read of it gives the sums of each zone, the histogram of luma, the sums of rows, and the luma image.
 */
class CLCameraStatistics : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLCameraStatistics(CLRuntimeContext *context = nullptr);
    CLCameraStatistics(CLCameraStatistics &&) noexcept;
    CLCameraStatistics &operator=(CLCameraStatistics &&) noexcept;
    ~CLCameraStatistics() override;

    void configure(const ICLTensor *input, const CameraStatisticsInfo &info);
    /** Also writes the luma of each pixel in the region to an image of the frame's pixels, unless that is null.
     *
     * U16 has it rounded, and U8 its highest 8 bits, rounded; both saturate. U32 has it exactly, times 2^16. An image
     * that has no type becomes U8.
     */
    void configure(const ICLTensor *input, ICLTensor *luma, const CameraStatisticsInfo &info);
    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *luma,
                   const CameraStatisticsInfo &info);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const CameraStatisticsInfo &info);
    static Status validate(const ITensorInfo *input, const ITensorInfo *luma, const CameraStatisticsInfo &info);

    /** Applies to later runs, and neither compiles nor waits. If it throws, nothing has changed. */
    void set_control(const CameraControl &control);

    /** Enqueues a run and returns at once. */
    void run() override;
    /** As run(), with a handle to this run's own result. Any number of runs may be in flight. */
    CLAsyncResult<CameraResult> run_async();
    /** Waits for the latest run. */
    CameraResult result() const;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
