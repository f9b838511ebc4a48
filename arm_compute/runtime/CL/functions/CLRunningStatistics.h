#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/RunningStatisticsInfo.h"
#include "arm_compute/runtime/IFunction.h"

#include <cstdint>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;
class CLRuntimeContext;
class ICLTensor;
class ITensorInfo;

/** Each pixel's mean and variance over the frames so far, and the mask of those that a new frame changes.
 *
 * The input is one frame of U8, S8, U16, S16, F16 or F32 with 1 to 4 channels. The mean and the variance are F32 images
 * like it, which hold the state between runs. The foreground may be null; it is U8 with one channel.
 * configure() fills in the info of any that has none. NaN and infinities leave their pixel's state as it is.
 */
class CLRunningStatistics : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLRunningStatistics(CLRuntimeContext *context = nullptr);
    CLRunningStatistics(CLRunningStatistics &&) noexcept;
    CLRunningStatistics &operator=(CLRunningStatistics &&) noexcept;
    ~CLRunningStatistics() override;

    void configure(const ICLTensor *input, ICLTensor *mean, ICLTensor *variance, ICLTensor *foreground,
                   const RunningStatisticsInfo &info = {});
    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, ICLTensor *mean,
                   ICLTensor *variance, ICLTensor *foreground, const RunningStatisticsInfo &info = {});

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *mean, const ITensorInfo *variance,
                           const ITensorInfo *foreground, const RunningStatisticsInfo &info = {});

    /** Applies to later runs, and neither compiles nor waits. If it throws, nothing has changed. */
    void set_info(const RunningStatisticsInfo &info);
    /** Makes the next frame the first, as configure() does. */
    void reset();
    /** The frames since then. */
    uint64_t num_frames() const;

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
