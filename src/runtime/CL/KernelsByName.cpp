// Whatever calls these links every kernel, so nothing else may stand in this file.
#include "arm_compute/core/CL/CLKernelLibrary.h"
#include "arm_compute/core/Error.h"
#include "src/core/CL/CreateKernel.h"

namespace arm_compute
{
inline namespace clstat_v1
{
cl::Kernel create_kernel(const CLCompileContext &compile_context, const std::string &kernel_name,
                         const std::set<std::string> &build_options)
{
    for (const LibraryKernel *const *kernel = all_kernels; *kernel != nullptr; ++kernel)
    {
        if (kernel_name == (*kernel)->name)
        {
            return create_kernel(compile_context, **kernel, build_options);
        }
    }
    ARM_COMPUTE_ERROR("the library has no kernel named " + kernel_name +
                      "; build other source with CLCompileContext::create_kernel()");
}

cl::Kernel CLKernelLibrary::create_kernel(const std::string &kernel_name,
                                          const std::set<std::string> &build_options) const
{
    return arm_compute::create_kernel(get_compile_context(), kernel_name, build_options);
}
} // namespace clstat_v1
} // namespace arm_compute
