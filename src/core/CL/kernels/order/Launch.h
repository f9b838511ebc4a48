#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "arm_compute/core/Utils.h"
#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/KernelLaunch.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Sets consecutive arguments of @p kernel. */
template <typename... Arguments>
void set_arguments(cl::Kernel &kernel, cl_uint first, const Arguments &...arguments)
{
    (check_cl(set_kernel_argument(kernel, first++, arguments), "set a kernel's argument"), ...);
}

/** A kernel that does the little work that lies between two passes over the pixels. */
class SmallKernel
{
public:
    SmallKernel() = default;

    /** A GPU gets groups of up to @p group_size; a CPU, of one. */
    SmallKernel(const CLCompileContext &compile_context, const LibraryKernel &code, size_t group_size,
                const CLBuildOptions &options = {})
        : _kernel(create_kernel(compile_context, code, options.options())),
          _group_size(compile_context.description().device_class == CLDeviceClass::CPU
                          ? 1
                          : std::min(group_size, compile_context.max_local_workgroup_size(_kernel)))
    {
    }

    cl::Kernel &kernel()
    {
        return _kernel;
    }

    size_t group_size() const
    {
        return _group_size;
    }

    /** The arguments before the @p first must have been set. */
    template <typename... Arguments>
    void enqueue_from(cl_uint first, cl::CommandQueue &queue, size_t groups, const Arguments &...arguments)
    {
        if (groups != 0)
        {
            set_arguments(_kernel, first, arguments...);
            launch_kernel(queue, _kernel, groups * _group_size, _group_size);
        }
    }

    template <typename... Arguments>
    void enqueue_groups(cl::CommandQueue &queue, size_t groups, const Arguments &...arguments)
    {
        enqueue_from(0, queue, groups, arguments...);
    }

    /** The kernel must ignore the work-items that fill up the last group. */
    template <typename... Arguments>
    void enqueue_items(cl::CommandQueue &queue, size_t items, const Arguments &...arguments)
    {
        enqueue_groups(queue, ceil_to_multiple(items, _group_size) / _group_size, arguments...);
    }

private:
    cl::Kernel _kernel;
    size_t _group_size{1};
};

/** Enqueues the zeroing of @p count 64-bit words. */
inline void clear_words(cl::CommandQueue &queue, const cl::Buffer &buffer, size_t first, size_t count)
{
    if (count != 0)
    {
        check_cl(queue.enqueueFillBuffer(buffer, cl_ulong{0}, first * sizeof(cl_ulong), count * sizeof(cl_ulong)),
                 "clear counters");
    }
}
} // namespace clstat_v1
} // namespace arm_compute
