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

/** The index of each line's first minimum or maximum, with the Arm Compute Library's interface. A NaN wins both. */
class CLArgMinMaxLayer : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLArgMinMaxLayer(CLRuntimeContext *context = nullptr);
    CLArgMinMaxLayer(CLArgMinMaxLayer &&) noexcept;
    CLArgMinMaxLayer &operator=(CLArgMinMaxLayer &&) noexcept;
    ~CLArgMinMaxLayer() override;

    /** @p op is ARG_IDX_MIN or ARG_IDX_MAX. @p output is S32 or U32; an empty one becomes S32 without the axis. */
    void configure(const ICLTensor *input, int axis, ICLTensor *output, const ReductionOperation &op);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, const ICLTensor *input, int axis, ICLTensor *output,
                   const ReductionOperation &op);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, int axis, const ITensorInfo *output, const ReductionOperation &op);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
