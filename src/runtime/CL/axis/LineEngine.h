#pragma once

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/axis/TailPlan.h"
#include "src/core/CL/kernels/CLLineKernel.h"
#include "src/core/CL/kernels/statistics/StatisticsInputs.h"
#include "src/runtime/CL/ConstantBuffer.h"
#include "src/runtime/CL/Planned.h"

#include <memory>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Where an engine is built and runs. */
struct LineSetting
{
    const char *function_name;
    CLRuntimeContext *context;
    const CLCompileContext &compile_context;
    LineTuning tuning;
    /** For the lines of labelled regions. */
    std::optional<LineSegments> segments{};
    SegmentBuffers segment_buffers{};
};

/** Throws unless kernels built in @p compile_context can run on the queue of @p context. */
LineSetting line_setting(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context);

/** What every function along axes is made of: its tensors, its kernels and their scratch memory. */
class LineEngine
{
public:
    // The kernels point into the object.
    LineEngine(const LineEngine &) = delete;
    LineEngine &operator=(const LineEngine &) = delete;
    virtual ~LineEngine() = default;

    /** Checks the tensors and enqueues a run. */
    void run(cl::CommandQueue &queue);

    /** Device memory held for lines, in bytes. */
    size_t scratch_bytes() const
    {
        return _scratch_bytes;
    }

protected:
    /** Throws if the device cannot work on the problem's type. */
    LineEngine(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors,
               const LineOperation &operation);

    /** Whatever comes before the first batch of a run. */
    virtual void start_run(cl::CommandQueue & /*queue*/)
    {
    }

    virtual void enqueue_batch(const Window &lines, cl::CommandQueue &queue) = 0;

    /** Whatever comes after a run has been submitted. */
    virtual void end_run()
    {
    }

    /** The @p wished size of a group, halved until the device has the local memory for it. */
    size_t allowed_group(const CLDeviceDescription &device, size_t wished) const;

    /** Builds the two kernels of a pass that summarises lines, for about @p items work-items at most. */
    const LineTiling &configure_pass(const CLCompileContext &compile_context, const LibraryKernel &pass,
                                     const LibraryKernel &fold, const ItemShape &shape, size_t items = SIZE_MAX);
    /** Likewise, with a tiling of the caller's. */
    void configure_pass(const CLCompileContext &compile_context, const LibraryKernel &pass, const LibraryKernel &fold,
                        const ItemShape &shape, const LineTiling &tiling);
    void enqueue_pass(const Window &lines, cl::CommandQueue &queue);

    /** Makes batches of lines that have this much scratch memory each, after a header, and room for their @p counters
     *  and the pass's parts. With @p lists, those follow, and decide the size of a batch.
     */
    void allocate_scratch(CLRuntimeContext *context, size_t header_bytes, size_t state_bytes,
                          const std::optional<TailPlanner::Lists> &lists = std::nullopt, size_t counters = 0);

    LineProblem _problem;
    LineTuning _tuning;
    LineVectors _vectors;
    LinePlanner _planner;
    LineWalk _walk;
    LineProgram _program;

private:
    void configure_fold(const CLCompileContext &compile_context, const LibraryKernel &code, const ItemShape &shape);

    CLLineKernel _pass;
    CLLineKernel _fold;
    size_t _batch_lines;
    size_t _scratch_bytes{0};
};

/** The state of a function whose work a LineEngine does. */
class LineFunction
{
public:
    LineFunction(const char *function_name, CLRuntimeContext *context) : _name(function_name), _context(context)
    {
    }

    const char *name() const
    {
        return _name;
    }

    const CLCompileContext &default_compile_context() const
    {
        return scheduler_of(_context).compile_context();
    }

    /** @p make must own copies of its arguments: see Planned. */
    void configure(const CLCompileContext &compile_context,
                   std::function<std::unique_ptr<LineEngine>(const LineSetting &, HeldFrames &)> make,
                   const MaybeInPlace &tensors = {});

    void reset()
    {
        _engine.reset();
    }

    bool is_configured() const
    {
        return _engine.is_configured();
    }

    void run();

private:
    const char *_name;
    CLRuntimeContext *_context;
    Planned<LineEngine> _engine;
};

/** An output, which may be null, and its number in cl_kernels/shared/lines.h. */
struct NumberedOutput
{
    /** The number of LineTensors::full_output. */
    static constexpr size_t full = device::MAX_LINE_OUTPUTS;

    size_t number;
    ICLTensor *tensor;
};

/** Fills in the infos of those @p outputs that have none, as @p demands say, and names them for a LineWalk. */
LineTensors adopt_outputs(const ICLTensor *input, const ICLTensor *mask, const std::vector<NumberedOutput> &outputs,
                          const std::vector<OutputDemand> &demands);
} // namespace clstat_v1
} // namespace arm_compute
