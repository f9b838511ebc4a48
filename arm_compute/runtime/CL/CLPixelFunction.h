#pragma once

#include "arm_compute/core/Error.h"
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

/** What the functions share that make images of one or two others.
 *
 * Their validate() returns what configure() would throw. The overload with a compile context builds kernels in that.
 */
class CLPixelFunction : public IFunction
{
public:
    /** @p context must outlive the function; null means CLScheduler::get(). */
    explicit CLPixelFunction(CLRuntimeContext *context = nullptr);
    CLPixelFunction(CLPixelFunction &&) noexcept;
    CLPixelFunction &operator=(CLPixelFunction &&) noexcept;
    ~CLPixelFunction() override;

    /** Enqueues a run and returns at once. */
    void run() override;

protected:
    struct Impl;
    Impl &impl();

private:
    std::unique_ptr<Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
