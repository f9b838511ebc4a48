#pragma once

#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/Query.h"

#include <functional>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Knows whether counters need a fill, if they start as zeros and each run that succeeds leaves them so. */
class SelfClearingCounters
{
public:
    /** Returns whether they are known to be zero: nothing has run yet, or the last run has ended well. */
    bool begin_run()
    {
        const ExitSafe<cl::Event> last_run = std::exchange(_last_run, {});
        const std::function<bool()> has_arrived = std::exchange(_has_arrived, nullptr);
        return !std::exchange(_has_run, true) || (has_arrived && has_arrived()) ||
               (last_run() != nullptr &&
                query<CL_EVENT_COMMAND_EXECUTION_STATUS>(last_run, "query a run's event") == CL_COMPLETE);
    }

    /** The last run if it is still in flight. It will leave them zero, unless it fails. */
    ExitSafe<cl::Event> run_in_flight() const
    {
        const bool is_in_flight =
            _last_run() != nullptr && !(_has_arrived && _has_arrived()) &&
            query<CL_EVENT_COMMAND_EXECUTION_STATUS>(_last_run, "query a run's event") > CL_COMPLETE;
        return is_in_flight ? _last_run : ExitSafe<cl::Event>();
    }

    /** @p end is the event of the run's last command. @p has_arrived may tell sooner that it has ended well. */
    void end_run(const ExitSafe<cl::Event> &end, std::function<bool()> has_arrived = nullptr)
    {
        _has_arrived = std::move(has_arrived);
        _last_run = end;
    }

private:
    bool _has_run{false};
    /** Empty after a run that threw. */
    ExitSafe<cl::Event> _last_run{};
    std::function<bool()> _has_arrived{};
};
} // namespace clstat_v1
} // namespace arm_compute
