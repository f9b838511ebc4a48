#pragma once

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/axis/SievePlan.h"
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

/** Whether cl_kernels/axis/binary64.h is to use the device's own doubles, for an input of @p type. */
bool has_native_binary64(const CLDeviceDescription &device, DataType type);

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
    LineEngine(const LineSetting &setting, const LineProblem &problem, const LineTensors &tensors);

    /** Whatever comes before the first wave of a run. */
    virtual void start_run(cl::CommandQueue & /*queue*/)
    {
    }

    virtual void enqueue_wave(const Window &lines, cl::CommandQueue &queue) = 0;

    /** Whatever comes after a run has been submitted. */
    virtual void end_run()
    {
    }

    /** The options that all kernels take, for groups whose teams are one work-item if @p solo. */
    CLBuildOptions common_options(size_t chunk, bool solo) const;

    /** Builds the two kernels of a pass that summarises lines, and seats them with about @p items at most. */
    const Seating &configure_pass(const CLCompileContext &compile_context, const char *pass_name, const char *fold_name,
                                  const CLBuildOptions &options, size_t items = SIZE_MAX);
    void enqueue_pass(const Window &lines, cl::CommandQueue &queue);

    /** Makes waves of lines that have this much scratch memory each, after a header, and room for the pass's parts.
     *  With @p lists, those follow, and decide the size of a wave.
     */
    void allocate_scratch(CLRuntimeContext *context, size_t header_bytes, size_t line_bytes,
                          const std::optional<SievePlanner::Lists> &lists = std::nullopt);

    /** An upper bound on a Summary of cl_kernels/axis/summary.h. */
    size_t summary_bytes() const;

    LineProblem _problem;
    LineTuning _tuning;
    LinePlanner _planner;
    LineWalk _walk;
    size_t _max_group{1};
    /** Whether the kernels hold values as doubles that any device can work on: -DBINARY64_VALUES. */
    bool _holds_binary64{false};

private:
    bool _has_wide_results;
    bool _native_binary64;
    bool _inline_ptx;
    CLLineKernel _pass;
    CLLineKernel _fold;
    size_t _wave_lines;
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

/** Fills in the infos of those @p tensors that have none, as @p demands say, and names them for a LineWalk. */
LineTensors adopt_outputs(const ICLTensor *input, const ICLTensor *mask, const std::vector<ICLTensor *> &tensors,
                          const std::vector<OutputDemand> &demands);
} // namespace clstat_v1
} // namespace arm_compute
