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

/** The mean along some axes, with the Arm Compute Library's interface and the types of CLReductionOperation. */
class CLReduceMean : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLReduceMean(CLRuntimeContext *context = nullptr);
    CLReduceMean(CLReduceMean &&) noexcept;
    CLReduceMean &operator=(CLReduceMean &&) noexcept;
    ~CLReduceMean() override;

    /** A negative axis counts back from the input's number of dimensions. An empty output's info is filled in. */
    void configure(ICLTensor *input, const Coordinates &reduction_axis, bool keep_dims, ICLTensor *output);

    /** As above, building kernels in @p compile_context. */
    void configure(const CLCompileContext &compile_context, ICLTensor *input, const Coordinates &reduction_axis,
                   bool keep_dims, ICLTensor *output);

    /** What configure() would throw, judged from metadata alone. */
    static Status validate(const ITensorInfo *input, const Coordinates &reduction_axis, bool keep_dims,
                           const ITensorInfo *output);

    /** Enqueues a run and returns at once. */
    void run() override;

private:
    struct Impl;
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
