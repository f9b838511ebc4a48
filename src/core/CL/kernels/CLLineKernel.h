#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/kernels/axis/LineWalk.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** Any of the kernels in cl_kernels/axis_*.cl, which all take the same arguments. Its window's positions are lines. */
class CLLineKernel : public ICLKernel
{
public:
    /** Builds the kernel, and returns the largest group that it allows. @p walk must outlive it. */
    size_t configure(const CLCompileContext &compile_context, const char *kernel_name, const CLBuildOptions &options,
                     const LineWalk *walk, size_t lines)
    {
        _kernel = create_kernel(compile_context, kernel_name, options.options());
        _walk = walk;
        configure_internal(window_of_lines(0, lines));
        return compile_context.max_local_workgroup_size(_kernel);
    }

    void set_seating(const Seating &seating)
    {
        _seating = seating;
    }

    const Seating &seating() const
    {
        return _seating;
    }

    /** Applies to the following calls of run(). */
    CLLineKernel &set_step(cl_uint step, size_t argument = 0)
    {
        _step = step;
        _step_argument = static_cast<cl_uint>(argument);
        return *this;
    }

    /** The scratch memory must serve the window's lines. */
    void run(const Window &window, cl::CommandQueue &queue) override
    {
        const auto first = static_cast<size_t>(window.x().start());
        _walk->enqueue(queue, _kernel, _seating,
                       {first, static_cast<size_t>(window.x().end()) - first, _step, _step_argument});
    }

    static Window window_of_lines(size_t first, size_t end)
    {
        Window window;
        window.set(Window::DimX, Window::Dimension(static_cast<int>(first), static_cast<int>(end)));
        return window;
    }

private:
    const LineWalk *_walk{nullptr};
    Seating _seating;
    cl_uint _step{0};
    cl_uint _step_argument{0};
};
} // namespace clstat_v1
} // namespace arm_compute
