#pragma once

#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/Query.h"
#include "src/runtime/CL/Mailbox.h"

#include <memory>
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
        const std::shared_ptr<Mailbox> mailbox = std::exchange(_mailbox, nullptr);
        return !std::exchange(_has_run, true) || (mailbox && mailbox->has_arrived()) ||
               (last_run() != nullptr &&
                query<CL_EVENT_COMMAND_EXECUTION_STATUS>(last_run, "query a run's event") == CL_COMPLETE);
    }

    /** The last run if it is still in flight. It will leave them zero, unless it fails. */
    ExitSafe<cl::Event> run_in_flight() const
    {
        const bool is_in_flight =
            _last_run() != nullptr && !(_mailbox && _mailbox->has_arrived()) &&
            query<CL_EVENT_COMMAND_EXECUTION_STATUS>(_last_run, "query a run's event") > CL_COMPLETE;
        return is_in_flight ? _last_run : ExitSafe<cl::Event>();
    }

    /** @p end is the event of the run's last command. @p mailbox may tell sooner that it has ended well. */
    void end_run(const ExitSafe<cl::Event> &end, std::shared_ptr<Mailbox> mailbox = nullptr)
    {
        _mailbox = std::move(mailbox);
        _last_run = end;
    }

private:
    bool _has_run{false};
    /** Empty after a run that threw. */
    ExitSafe<cl::Event> _last_run{};
    std::shared_ptr<Mailbox> _mailbox{};
};
} // namespace clstat_v1
} // namespace arm_compute
