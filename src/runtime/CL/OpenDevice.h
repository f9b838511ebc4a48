#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "arm_compute/runtime/CL/CLDevices.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A new OpenCL context on one device. */
inline CLCompileContext open_device(const CLDeviceEntry &entry)
{
    cl_int error = CL_SUCCESS;
    cl::Context context(entry.device, nullptr, nullptr, nullptr, &error);
    if (error != CL_SUCCESS)
    {
        throw CLError(error, "create an OpenCL context on " + entry.description.name);
    }
    return {std::move(context), entry.device, entry.description};
}

/** A new in-order queue. */
inline cl::CommandQueue create_queue(const CLCompileContext &target)
{
    cl_int error = CL_SUCCESS;
    cl::CommandQueue queue(target.context(), target.get_device(), 0, &error);
    check_cl(error, "create an OpenCL queue");
    return queue;
}
} // namespace clstat_v1
} // namespace arm_compute
