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

/** `(x - mean) / sqrt(variance + epsilon)` along each row of a float tensor, with the Arm Compute Library's interface.
 */
class CLMeanStdDevNormalizationLayer : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLMeanStdDevNormalizationLayer(CLRuntimeContext *context = nullptr);
    CLMeanStdDevNormalizationLayer(CLMeanStdDevNormalizationLayer &&) noexcept;
    CLMeanStdDevNormalizationLayer &operator=(CLMeanStdDevNormalizationLayer &&) noexcept;
    ~CLMeanStdDevNormalizationLayer() override;

    /** Without @p output it works in place. An empty output's info is filled in. */
    void configure(ICLTensor *input, ICLTensor *output = nullptr, float epsilon = 1e-8F);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, ICLTensor *input, ICLTensor *output = nullptr,
                   float epsilon = 1e-8F);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const ITensorInfo *output = nullptr, float epsilon = 1e-8F);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
