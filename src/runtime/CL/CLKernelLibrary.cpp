#include "arm_compute/core/CL/CLKernelLibrary.h"

// Programs expect the header under core/CL, but all that the class does belongs to the runtime layer.
#include "arm_compute/runtime/CL/CLScheduler.h"

namespace arm_compute
{
inline namespace clstat_v1
{
CLKernelLibrary &CLKernelLibrary::get()
{
    static CLKernelLibrary library;
    return library;
}

CLCompileContext &CLKernelLibrary::get_compile_context() const
{
    return CLScheduler::get().compile_context();
}

bool CLKernelLibrary::fp16_supported() const
{
    return get_compile_context().description().fp16;
}

bool CLKernelLibrary::int64_base_atomics_supported() const
{
    return get_compile_context().description().int64_atomics;
}
} // namespace clstat_v1
} // namespace arm_compute
