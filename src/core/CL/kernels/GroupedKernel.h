#pragma once

#include "arm_compute/core/CL/CLCompileContext.h"
#include "arm_compute/core/Utils.h"
#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/KernelLayout.h"

#include <algorithm>
#include <array>

namespace arm_compute
{
inline namespace clstat_v1
{
inline bool is_cpu(const CLCompileContext &compile_context)
{
    return compile_context.description().device_class == CLDeviceClass::CPU;
}

/** A kernel that always runs in groups of one shape: some drivers compile again for each new one. */
class GroupedKernel
{
public:
    GroupedKernel() = default;

    /** The group is @p across by @p down work-items, or as much of that as the kernel allows. */
    GroupedKernel(const CLCompileContext &compile_context, const LibraryKernel &kernel, const CLBuildOptions &options,
                  size_t across = 64, size_t down = 1)
        : _kernel(create_kernel(compile_context, kernel, options.options())),
          _action(std::string("pass an argument to ") + kernel.name),
          _limit(compile_context.max_local_workgroup_size(_kernel)), _across(std::min(across, _limit)),
          _down(std::min(down, _limit / _across))
    {
    }

    const cl::Kernel &get() const
    {
        return _kernel;
    }

    /** The largest group that it could run in. */
    size_t limit() const
    {
        return _limit;
    }

    /** The work-items of a group along dimension 0. */
    size_t across() const
    {
        return _across;
    }

    /** Enqueues @p items, rounded up to whole groups, with these as all the arguments. */
    template <typename... Arguments>
    void enqueue(cl::CommandQueue &queue, const std::array<size_t, 3> &items, const Arguments &...arguments)
    {
        cl_uint index = 0;
        (check_cl(set_kernel_argument(_kernel, index++, arguments), _action.c_str()), ...);
        // NVIDIA's grids have at most this many groups along y and z.
        constexpr size_t most = 65535;
        for (size_t z = 0; z < items[2]; z += most)
        {
            for (size_t y = 0; y < items[1]; y += most * _down)
            {
                const cl::NDRange some(ceil_to_multiple(items[0], _across),
                                       ceil_to_multiple(std::min(items[1] - y, most * _down), _down),
                                       std::min(items[2] - z, most));
                launch_kernel(queue, _kernel, some, cl::NDRange(_across, _down, 1),
                              y + z == 0 ? Piece::First : Piece::Later,
                              y + z == 0 ? cl::NullRange : cl::NDRange(0, y, z));
            }
        }
    }

private:
    cl::Kernel _kernel;
    std::string _action;
    size_t _limit{1};
    size_t _across{1};
    size_t _down{1};
};
} // namespace clstat_v1
} // namespace arm_compute
