#pragma once

#include "src/runtime/CL/order/Courier.h"
#include "src/runtime/CL/order/EngineHolder.h"
#include "src/runtime/CL/order/RankSelection.h"
#include "src/runtime/CL/order/SelfClearingCounters.h"
#include "src/runtime/CL/order/Shortlist.h"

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
          _shortlist(plan_shortlist(_problem, RankLayout(info.quantiles, info.with_mad), nullptr,
                                    compile_context.description(), tuning)),
          _selection(function_name, context, compile_context, inputs, _problem,
                     RankLayout(info.quantiles, info.with_mad), tuning, _shortlist.buffers()),
          _courier(compile_context, _selection.record_words()),
          _format(std::make_shared<const Format>(Format{_problem, info, _selection.layout()}))
    {
        _shortlist.configure(function_name, context, compile_context, inputs, _problem, tuning,
                             _selection.listing_groups());
    }

    const Shortlist &shortlist() const
    {
        return _shortlist;
    }

    CLAsyncResult<Result> run(cl::CommandQueue &queue)
    {
        _selection.check_ready();
        if (!_counters.begin_run())
        {
            _selection.clear_counters(queue);
        }
        _shortlist.enqueue(queue);
        _selection.enqueue_until_found(queue);
        const Courier::Delivery delivery = _courier.enqueue(queue, _selection.buffer());
        _counters.end_run(delivery.event, delivery.mailbox);
        return delivery.handle([format = _format](const Words &words) { return result_of(format, words); });
    }

private:
    struct Format
    {
        SetProblem problem;
        QuantilesInfo info;
        RankLayout layout;
    };

    static Result result_of(const std::shared_ptr<const Format> &format, const Words &words)
    {
        const auto read = [format, words](size_t set, size_t channel)
        {
            const size_t lane = set * format->problem.channels + channel;
            return format->layout.read(words->data() + lane * format->layout.record_words(), format->problem.data_type,
                                       format->info, format->problem.levels);
        };
        return {format->problem.sets(), format->problem.channels, read};
    }

    SetProblem _problem;
    Shortlist _shortlist;
    RankSelection _selection;
    Courier _courier;
    std::shared_ptr<const Format> _format;
    SelfClearingCounters _counters;
};
} // namespace clstat_v1
} // namespace arm_compute
