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

/** `x / sqrt(max(sum of squares, epsilon))` along an axis of a float tensor, with the Arm Compute Library's interface.
 */
class CLL2NormalizeLayer : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLL2NormalizeLayer(CLRuntimeContext *context = nullptr);
    CLL2NormalizeLayer(CLL2NormalizeLayer &&) noexcept;
    CLL2NormalizeLayer &operator=(CLL2NormalizeLayer &&) noexcept;
    ~CLL2NormalizeLayer() override;

    /** The axis is taken modulo 3, as in that library. An empty output's info is filled in. */
    void configure(ICLTensor *input, ICLTensor *output, int axis, float epsilon = 1e-12F);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, ICLTensor *input, ICLTensor *output, int axis,
                   float epsilon = 1e-12F);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *output, int axis, float epsilon = 1e-12F);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
