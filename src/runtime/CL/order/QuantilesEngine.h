#pragma once

#include "src/core/CL/Query.h"
#include "src/runtime/CL/order/EngineHolder.h"
#include "src/runtime/CL/order/RankSelection.h"

#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Quantiles of whole images, brought to the host. */
class QuantilesEngine
{
public:
    using Result = QuantilesResult;

    /** The request must be valid. */
    QuantilesEngine(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                    const StatisticsInputs &inputs, const QuantilesInfo &info, const CountingTuning &tuning)
        : _problem(infos_of(inputs), info, info.per_image),
          _selection(function_name, context, compile_context, inputs, _problem,
                     RankLayout(info.quantiles, info.with_mad), tuning),
          _read_backs(compile_context, _selection.record_words()),
          _format(
              std::make_shared<const Format>(Format{_problem, info, _selection.layout(), _selection.record_words()}))
    {
    }

    CLAsyncResult<Result> run(cl::CommandQueue &queue)
    {
        _selection.check_ready();
        if (!take_clear_counters())
        {
            _selection.clear_counters(queue);
        }
        _selection.enqueue_values(queue, false);
        _selection.enqueue_distances(queue, false);
        const ReadBackPool::Read read = _read_backs.enqueue(queue, _selection.buffer());
        _last_run = read.event;
        return {read.event, [read, format = _format]
                {
                    return result_of(format, wait_for_words(read, format->words));
                }};
    }

private:
    struct Format
    {
        SetProblem problem;
        QuantilesInfo info;
        RankLayout layout;
        size_t words;
    };

    /** Whether the counters are known to be zero: nothing has run yet, or the last run has ended well. */
    bool take_clear_counters()
    {
        const ExitSafe<cl::Event> last_run = std::exchange(_last_run, {});
        return !std::exchange(_has_run, true) ||
               (last_run() != nullptr &&
                query<CL_EVENT_COMMAND_EXECUTION_STATUS>(last_run, "query a run's event") == CL_COMPLETE);
    }

    static Result result_of(const std::shared_ptr<const Format> &format, const Words &words)
    {
        const auto read = [format, words](size_t set, size_t channel)
        {
            const size_t lane = set * format->problem.channels + channel;
            return format->layout.read(words->data() + lane * format->layout.record_words(), format->problem.data_type,
                                       format->info);
        };
        return {format->problem.sets(), format->problem.channels, read};
    }

    SetProblem _problem;
    RankSelection _selection;
    ReadBackPool _read_backs;
    std::shared_ptr<const Format> _format;
    bool _has_run{false};
    /** Empty after a run that threw. */
    ExitSafe<cl::Event> _last_run{};
};
} // namespace clstat_v1
} // namespace arm_compute
