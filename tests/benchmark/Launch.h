#pragma once

#include "arm_compute/core/CL/OpenCL.h"
#include "arm_compute/runtime/CL/CLScheduler.h"

#include <set>
#include <string>

namespace arm_compute::test
{
inline cl::Buffer create_buffer(size_t size, cl_mem_flags flags = CL_MEM_READ_WRITE)
{
    cl_int status = CL_SUCCESS;
    cl::Buffer buffer(CLScheduler::get().context(), flags, size, nullptr, &status);
    check_cl(status, "create a buffer");
    return buffer;
}

inline cl::Kernel build_kernel(const std::string &name, const char *source, std::set<std::string> options = {})
{
    // PoCL would print a warning about the calling convention for each use of a 512-bit vector.
    options.insert("-w");
    return CLScheduler::get().compile_context().create_kernel(name, "a benchmark kernel", source, options);
}

/** Sets all the arguments of @p kernel, in order. */
template <typename... Arguments>
void set_arguments(cl::Kernel &kernel, const Arguments &...arguments)
{
    cl_uint index = 0;
    (check_cl(kernel.setArg(index++, arguments), "set a kernel's argument"), ...);
}

inline void launch(const cl::CommandQueue &queue, const cl::Kernel &kernel, size_t items, const cl::NDRange &group)
{
    check_cl(queue.enqueueNDRangeKernel(kernel, cl::NullRange, cl::NDRange(items), group), "launch a kernel");
}
} // namespace arm_compute::test
