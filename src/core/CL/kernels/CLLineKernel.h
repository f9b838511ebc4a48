#pragma once

#include "arm_compute/core/CL/ICLKernel.h"
#include "src/core/CL/CreateKernel.h"
#include "src/core/CL/kernels/axis/LineWalk.h"
#include "src/core/CL/kernels/axis/StripPlan.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** How a kernel holds values: value_t of cl_kernels/axis/chunk.h. */
enum class LineValues
{
    Numbers,
    Reals,
    Longs,
    Binary64
};

LineValues values_of(const LineProblem &problem, const LineOperation &operation);

/** The size of that type. */
size_t held_value_bytes(const LineProblem &problem, const LineOperation &operation);

/** An upper bound on a Summary of cl_kernels/axis/summary.h, which the kernels check. */
size_t summary_bytes(const LineProblem &problem);

/** Whether cl_kernels/axis/binary64.h is to use the device's own doubles, for an input of @p type. */
bool has_native_binary64(const CLDeviceDescription &device, DataType type);

/** Whether a kernel that holds whole lines keeps them in local memory, and takes their values one by one. */
bool holds_in_local_memory(const CLDeviceDescription &device, const LineProblem &problem,
                           const LineOperation &operation, bool gpu_shape);

/** What all the kernels of one function have in common. */
struct LineProgram
{
    /** It must outlive the kernels. */
    const LineWalk *walk;
    LineOperation operation;
    bool gpu_shape;
    size_t max_group;
};

/** How a work-item takes its values. */
struct ItemShape
{
    size_t chunk;
    bool is_single_lane;
    /** Of a kernel that holds whole lines: the values of a work-item, and how many of them every one has. */
    size_t capacity{0};
    size_t in_bounds{0};
    /** Clipping goes through cl_kernels/axis/tails.h. */
    bool splits{false};
    /** No line is longer than a chunk. */
    bool is_one_chunk{false};
    Strips strips{Strips::None};
    /** That a pass of cl_kernels/axis_bracketed_quantiles.cl serves. */
    size_t brackets{0};

    /** Strips have no use for chunks, so all lengths share a kernel. */
    static ItemShape of(Strips strips)
    {
        ItemShape shape{4, true};
        shape.strips = strips;
        return shape;
    }
};

/** Any of the kernels in cl_kernels/axis_*.cl, which all take the same arguments. Its window's positions are lines. */
class CLLineKernel : public ICLKernel
{
public:
    /** Builds the kernel, and returns the largest group that it and the program allow. */
    size_t configure(const CLCompileContext &compile_context, const LibraryKernel &code, const LineProgram &program,
                     const ItemShape &shape);

    void set_tiling(const LineTiling &tiling)
    {
        _tiling = tiling;
    }

    const LineTiling &tiling() const
    {
        return _tiling;
    }

    // These apply to the following calls of run().

    CLLineKernel &set_step(device::LineStep step)
    {
        _step = step;
        return *this;
    }

    CLLineKernel &set_argument(size_t argument)
    {
        _step_argument = static_cast<cl_uint>(argument);
        return *this;
    }

    /** The scratch memory must serve the window's lines. */
    void run(const Window &window, cl::CommandQueue &queue) override;

    static Window window_of_lines(size_t first, size_t end);

private:
    const LineWalk *_walk{nullptr};
    LineTiling _tiling;
    device::LineStep _step{device::STEP_START};
    cl_uint _step_argument{0};
};
} // namespace clstat_v1
} // namespace arm_compute
