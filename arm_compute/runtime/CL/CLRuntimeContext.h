#pragma once

#include "arm_compute/runtime/CL/CLDevices.h"
#include "arm_compute/runtime/CL/CLScheduler.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A scheduler of the program's own, in place of CLScheduler::get(). It must outlive its tensors and functions. */
class CLRuntimeContext
{
public:
    /** A new context and queue on select_device(). */
    CLRuntimeContext();
    /** A new context and queue on this device, whose description is taken as given. */
    explicit CLRuntimeContext(const CLDeviceEntry &entry);
    /** The caller's context and in-order queue. */
    CLRuntimeContext(cl::Context context, cl::CommandQueue queue);

    CLScheduler &scheduler();
    CLCompileContext &compile_context();

private:
    CLScheduler _scheduler;
};

/** The scheduler of @p context, or CLScheduler::get() if that is null. */
CLScheduler &scheduler_of(CLRuntimeContext *context);
} // namespace clstat_v1
} // namespace arm_compute
