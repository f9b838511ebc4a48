#pragma once

#include "arm_compute/core/Error.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"

#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Throws unless kernels built in @p compile_context can run on the queue of @p context. */
inline void check_same_context(const char *function_name, const CLCompileContext &compile_context,
                               CLRuntimeContext *context)
{
    ARM_COMPUTE_ERROR_ON_MSG(compile_context.context()() != scheduler_of(context).context()(),
                             std::string(function_name) +
                                 ": the compile context belongs to another OpenCL context than the function's queue");
}
} // namespace clstat_v1
} // namespace arm_compute
