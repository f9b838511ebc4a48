#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/core/Types.h"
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

/** One reduction along one axis, with the Arm Compute Library's interface.
 *
 * It takes what CLAxisStatistics takes, and QASYMM8 and QASYMM8_SIGNED. Integer results saturate. The mean of plain
 * integers is cut towards 0; quantized results are rounded to the nearest step of the output.
 */
class CLReductionOperation : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLReductionOperation(CLRuntimeContext *context = nullptr);
    CLReductionOperation(CLReductionOperation &&) noexcept;
    CLReductionOperation &operator=(CLReductionOperation &&) noexcept;
    ~CLReductionOperation() override;

    /** @p output has the input's type, or S32 or U32 for an index. Its info is filled in if it is empty. */
    void configure(ICLTensor *input, ICLTensor *output, unsigned int axis, ReductionOperation op,
                   bool keep_dims = true);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, ICLTensor *input, ICLTensor *output, unsigned int axis,
                   ReductionOperation op, bool keep_dims = true);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *output, unsigned int axis,
                           ReductionOperation op, bool keep_dims = true);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
