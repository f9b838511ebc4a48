#include "arm_compute/runtime/CL/CLRuntimeContext.h"

#include "src/core/CL/Query.h"
#include "src/runtime/CL/OpenDevice.h"

namespace arm_compute
{
inline namespace clstat_v1
{
CLRuntimeContext::CLRuntimeContext() : CLRuntimeContext(select_device())
{
}

CLRuntimeContext::CLRuntimeContext(const CLDeviceEntry &entry)
{
    const CLCompileContext target = open_device(entry);
    _scheduler.init(target, create_queue(target));
}

CLRuntimeContext::CLRuntimeContext(cl::Context context, cl::CommandQueue queue)
{
    const cl::Device device = query<CL_QUEUE_DEVICE>(queue, "query the OpenCL queue");
    _scheduler.init(std::move(context), std::move(queue), device);
}

CLScheduler &CLRuntimeContext::scheduler()
{
    return _scheduler;
}

CLCompileContext &CLRuntimeContext::compile_context()
{
    return _scheduler.compile_context();
}

CLScheduler &scheduler_of(CLRuntimeContext *context)
{
    return context != nullptr ? context->scheduler() : CLScheduler::get();
}
} // namespace clstat_v1
} // namespace arm_compute
