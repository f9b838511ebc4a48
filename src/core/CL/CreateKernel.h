#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "src/core/CL/LibraryKernel.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A new instance of one of the library's kernels. The overload that takes a name would link all of them. */
cl::Kernel create_kernel(const CLCompileContext &compile_context, const LibraryKernel &kernel,
                         const std::set<std::string> &build_options);
} // namespace clstat_v1
} // namespace arm_compute
