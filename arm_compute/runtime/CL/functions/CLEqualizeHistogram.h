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

/** Spreads the levels of a U8 image evenly over 0 to 255, with the Arm Compute Library's interface.
 *
 * A pixel becomes 255 times the share of the pixels that are no brighter, not counting the darkest ones, rounded to the
 * nearest level and up from a half. A flat image stays as it is.
 */
class CLEqualizeHistogram : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLEqualizeHistogram(CLRuntimeContext *context = nullptr);
    CLEqualizeHistogram(CLEqualizeHistogram &&) noexcept;
    CLEqualizeHistogram &operator=(CLEqualizeHistogram &&) noexcept;
    ~CLEqualizeHistogram() override;

    /**
     * @param input  One U8 image with one channel.
     * @param output Of the same size and type, or with an empty info that this call fills in. It may be @p input.
     */
    void configure(const ICLImage *input, ICLImage *output);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLImage *input, ICLImage *output);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *output);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
