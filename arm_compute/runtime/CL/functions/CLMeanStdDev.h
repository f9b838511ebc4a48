#pragma once

#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/core/Error.h"
#include "arm_compute/runtime/IFunction.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
class CLCompileContext;
class CLRuntimeContext;

/** Mean and population standard deviation of an image, with the Arm Compute Library's interface.
 *
 * run() waits for the device. CLStatistics does not, and also gives doubles, channels, masks and batches.
 */
class CLMeanStdDev : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLMeanStdDev(CLRuntimeContext *context = nullptr);
    CLMeanStdDev(CLMeanStdDev &&) noexcept;
    CLMeanStdDev &operator=(CLMeanStdDev &&) noexcept;
    ~CLMeanStdDev() override;

    /**
     * @param input  One image with one channel, of any type that CLStatistics takes.
     * @param mean   Where run() stores the mean.
     * @param stddev Where run() stores the deviation; null saves its work.
     */
    void configure(ICLImage *input, float *mean, float *stddev = nullptr);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, ICLImage *input, float *mean, float *stddev = nullptr);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, float *mean, float *stddev = nullptr);

    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
