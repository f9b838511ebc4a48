#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/core/CL/ICLTensor.h"
#include "arm_compute/core/Error.h"

#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Mean and standard deviation of a U8 image, summed in the caller's buffers, with the Arm Compute Library's interface.
 *
 * This header is public, although it lives under `src`, because programs written for that library include it here.
 */
class CLMeanStdDevKernel : public ICLKernel
{
public:
    CLMeanStdDevKernel();
    CLMeanStdDevKernel(CLMeanStdDevKernel &&) noexcept;
    CLMeanStdDevKernel &operator=(CLMeanStdDevKernel &&) noexcept;
    ~CLMeanStdDevKernel() override;

    /**
     * @param input              One U8 image with one channel.
     * @param mean               Where run() stores the mean.
     * @param global_sum         A buffer of one `cl_ulong`, which run() leaves holding the sum.
     * @param stddev             Where run() stores the deviation; null saves its work.
     * @param global_sum_squared The buffer for the sum of squares; needed with @p stddev.
     */
    void configure(const ICLImage *input, float *mean, cl::Buffer *global_sum, float *stddev = nullptr,
                   cl::Buffer *global_sum_squared = nullptr);

    /** As above, building the kernel in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLImage *input, float *mean, cl::Buffer *global_sum,
                   float *stddev = nullptr, cl::Buffer *global_sum_squared = nullptr);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, float *mean, cl::Buffer *global_sum, float *stddev = nullptr,
                           cl::Buffer *global_sum_squared = nullptr);

    /** Clears the sums, adds up the image's pixels inside @p window, waits, and stores their statistics. */
    void run(const Window &window, cl::CommandQueue &queue) override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
