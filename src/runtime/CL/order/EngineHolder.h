#pragma once

#include "arm_compute/runtime/CL/CLAsyncResult.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/runtime/CL/Planned.h"
#include "src/runtime/CL/SameContext.h"

#include <memory>
#include <optional>
#include <string>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The state of a function whose work an @p Engine does: none until it is configured, and its latest result.
 *
 * An engine is made from the function's name, its context, a compile context and further arguments. Its
 * `run(queue)` checks the tensors, enqueues, and returns a `CLAsyncResult<Engine::Result>`.
 */
template <typename Engine>
class EngineHolder
{
public:
    using Result = typename Engine::Result;

    EngineHolder(const char *function_name, CLRuntimeContext *context) : _name(function_name), _context(context)
    {
    }

    CLRuntimeContext *context() const
    {
        return _context;
    }

    const CLCompileContext &default_compile_context() const
    {
        return scheduler_of(_context).compile_context();
    }

    /** If this throws, the previous configuration stays. */
    template <typename... Arguments>
    void configure(const CLCompileContext &compile_context, const Arguments &...arguments)
    {
        check_same_context(_name, compile_context, _context);
        _engine.configure(compile_context, [name = _name, context = _context,
                                            arguments...](const CLCompileContext &target, HeldFrames &frames)
                          { return std::make_unique<Engine>(name, context, target, held(frames, arguments)...); });
        _latest.reset();
    }

    void reset()
    {
        _engine.reset();
        _latest.reset();
    }

    Engine *operator->() const
    {
        return _engine.operator->();
    }

    const CLAsyncResult<Result> &run()
    {
        ARM_COMPUTE_ERROR_ON_MSG(!_engine.is_configured(),
                                 std::string(_name) + ": not configured; call configure() before run()");
        _latest.reset();
        cl::CommandQueue &queue = scheduler_of(_context).queue();
        _engine.run(
            [&](Engine &engine)
            {
                CLAsyncResult<Result> handle = engine.run(queue);
                check_cl(queue.flush(), "submit a run");
                _latest.emplace(std::move(handle));
            });
        return *_latest;
    }

    Result result() const
    {
        ARM_COMPUTE_ERROR_ON_MSG(!_latest, std::string(_name) + ": there is no result; call " +
                                               (!_engine.is_configured() ? "configure() and " : "") +
                                               "run() before result(), and again if it throws");
        return _latest->result();
    }

private:
    static StatisticsInputs held(HeldFrames &frames, const StatisticsInputs &inputs)
    {
        return frames.inputs(inputs);
    }
    /** An output of the input's shape. */
    static ICLTensor *held(HeldFrames &frames, ICLTensor *output)
    {
        return frames.output(output);
    }
    /** One that may change between runs. */
    template <typename Option>
    static const Option &held(HeldFrames & /*frames*/, const std::shared_ptr<Option> &option)
    {
        return *option;
    }
    template <typename Option>
    static const Option &held(HeldFrames & /*frames*/, const Option &option)
    {
        return option;
    }

    const char *_name;
    CLRuntimeContext *_context;
    Planned<Engine> _engine;
    std::optional<CLAsyncResult<Result>> _latest;
};
} // namespace clstat_v1
} // namespace arm_compute
