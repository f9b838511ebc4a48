#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** A short way to the compile context of CLScheduler::get(). */
class CLKernelLibrary
{
public:
    static CLKernelLibrary &get();

    CLCompileContext &get_compile_context() const;
    /** A new instance of one of the library's kernels. */
    cl::Kernel create_kernel(const std::string &kernel_name, const std::set<std::string> &build_options = {}) const;
    bool fp16_supported() const;
    bool int64_base_atomics_supported() const;

private:
    CLKernelLibrary() = default;
};
} // namespace clstat_v1
} // namespace arm_compute
