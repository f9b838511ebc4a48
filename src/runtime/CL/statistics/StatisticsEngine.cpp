#include "src/runtime/CL/statistics/StatisticsEngine.h"

#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/Query.h"
#include "src/core/statistics/Records.h"
#include "src/runtime/CL/Mailbox.h"
#include "src/runtime/CL/ReadBackPool.h"
#include "src/runtime/CL/regions/GroupedInputs.h"
#include "src/runtime/CL/Retargeting.h"
#include "src/runtime/CL/SameContext.h"
#include "src/runtime/CL/statistics/StatisticsPass.h"

#include <atomic>
#include <string>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// A result up to this size is copied, so that keeping it does not keep its host memory from the next run.
constexpr size_t max_copied_words = 2048;

/** Turns what a run has left into its result. */
struct Reader
{
    StatisticsResult result_of(std::shared_ptr<const int64_t> records) const
    {
        const StatisticsProblem &problem = format->problem;
        const size_t regions = problem.grouping ? problem.grouping->regions() : problem.tiles();
        return StatisticsResult(
            std::make_shared<const Records>(Records{format, std::move(records), 0, problem.images, 0, regions}));
    }

    StatisticsResult result_of(std::vector<int64_t> records) const
    {
        const auto owner = std::make_shared<const std::vector<int64_t>>(std::move(records));
        return result_of(std::shared_ptr<const int64_t>(owner, owner->data()));
    }

    StatisticsResult wait_for(const ReadBackPool::Read &read) const
    {
        check_cl(read.event.wait(), "finish a run");
        const int64_t *first = read.words.get();
        return words <= max_copied_words ? result_of(std::vector<int64_t>(first, first + words))
                                         : result_of(read.words);
    }

    StatisticsResult wait_for(const std::shared_ptr<Mailbox> &mailbox) const
    {
        mailbox->wait();
        return words <= max_copied_words || mailbox->in_place() == nullptr
                   ? result_of(mailbox->copy())
                   : result_of(std::shared_ptr<const int64_t>(mailbox, mailbox->in_place()));
    }

    std::shared_ptr<const RecordFormat> format;
    size_t words;
};

/** What the handles of a configuration's runs share. */
struct SharedState
{
    std::atomic<bool> has_failed{false};
    /** The number of a run whose result has been seen. */
    std::atomic<uint64_t> collected{0};
};

/** Each run clears the totals of the next, which is right only if it has succeeded. */
struct RunHistory
{
    uint64_t number;
    /** The run before, if that was still in flight. */
    ExitSafe<cl::Event> predecessor{};
};

cl_int status_of(const cl::Event &run)
{
    return query<CL_EVENT_COMMAND_EXECUTION_STATUS>(run, "query a run's event");
}

void check_predecessor(const RunHistory &history)
{
    if (const cl_int status = history.predecessor() != nullptr ? status_of(history.predecessor) : CL_COMPLETE;
        status < 0)
    {
        throw CLError(status, "finish the run before this one", "it may have left stale sums; run again");
    }
}

template <typename Delivery>
auto waiter(std::shared_ptr<SharedState> shared, const Reader &reader, Delivery awaited, RunHistory past)
{
    return [state = std::move(shared), reader, delivery = std::move(awaited), history = std::move(past)]
    {
        try
        {
            StatisticsResult result = reader.wait_for(delivery);
            check_predecessor(history);
            state->collected = history.number;
            return result;
        }
        catch (const std::runtime_error &)
        {
            state->has_failed = true;
            throw;
        }
    };
}
} // namespace

struct StatisticsEngine::Configuration
{
    Configuration(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                  const StatisticsInputs &inputs, const StatisticsRequest &request,
                  const std::optional<StatisticsTuning> &tuning = std::nullopt)
        : tensors(inputs), pass(function_name, context, compile_context, inputs, request,
                                tuning.value_or(default_statistics_tuning(compile_context.description())))
    {
        const size_t words = pass.record_words();
        const StatisticsProblem problem(infos_of(inputs), request);
        reader = {std::make_shared<const RecordFormat>(problem), words};
        if (compile_context.description().coherent_memory && words <= Mailbox::max_words && !pass.is_empty())
        {
            mailboxes.emplace(usual_results_in_use, [compile_context, records = problem.records(), words]
                              { return std::make_unique<Mailbox>(compile_context, records, words); });
        }
        else
        {
            read_backs.emplace(compile_context, words);
        }
    }

    /** Has the totals cleared afresh, unless the run before has succeeded or may yet. */
    RunHistory begin_run()
    {
        const std::optional<CLAsyncResult<StatisticsResult>> previous = std::exchange(latest, std::nullopt);
        RunHistory history{++runs};
        const bool has_failed = state->has_failed.exchange(false) || !previous;
        const cl_int status = has_failed || state->collected == runs - 1 ? CL_COMPLETE : status_of(previous->event());
        if (has_failed || status < 0)
        {
            pass.forget_state();
        }
        else if (status != CL_COMPLETE)
        {
            history.predecessor = ExitSafe(previous->event());
        }
        return history;
    }

    CLAsyncResult<StatisticsResult> run_and_post(cl::CommandQueue &queue, RunHistory history)
    {
        const std::shared_ptr<Mailbox> mailbox = mailboxes->take();
        pass.enqueue(queue, {&mailbox->buffer(), mailbox->open(queue), mailbox->tags_at()});
        // The device starts while the host does the rest.
        check_cl(queue.flush(), "submit a run of statistics");
        return {mailbox->close(), waiter(state, reader, mailbox, std::move(history)),
                [mailbox]
                {
                    return mailbox->has_arrived();
                }};
    }

    CLAsyncResult<StatisticsResult> run_and_read(cl::CommandQueue &queue, RunHistory history)
    {
        const ReadBackPool::Read read = read_backs->enqueue(queue, pass.buffer(), pass.enqueue(queue));
        return {read.event, waiter(state, reader, read, std::move(history))};
    }

    void run(cl::CommandQueue &queue)
    {
        RunHistory history = begin_run();
        pass.check_ready();
        if (grouped)
        {
            grouped->gather(queue);
        }
        CLAsyncResult<StatisticsResult> handle =
            mailboxes ? run_and_post(queue, std::move(history)) : run_and_read(queue, std::move(history));
        check_cl(queue.flush(), "submit a run of statistics");
        latest.emplace(std::move(handle));
    }

    std::unique_ptr<GroupedInputs> grouped;
    StatisticsInputs tensors;
    StatisticsPass pass;
    Reader reader{};
    std::shared_ptr<SharedState> state{std::make_shared<SharedState>()};
    // One of these two is in use.
    std::optional<Recycler<Mailbox>> mailboxes;
    std::optional<ReadBackPool> read_backs;
    uint64_t runs{0};
    /** Empty after a run that threw. */
    std::optional<CLAsyncResult<StatisticsResult>> latest;
};

StatisticsEngine::StatisticsEngine(const char *function_name, CLRuntimeContext *context)
    : _name(function_name), _context(context)
{
}

StatisticsEngine::~StatisticsEngine() = default;

const CLCompileContext &StatisticsEngine::default_compile_context() const
{
    return scheduler_of(_context).compile_context();
}

void StatisticsEngine::configure(const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                                 const StatisticsRequest &request, const std::optional<StatisticsTuning> &tuning)
{
    check_same_context(_name, compile_context, _context);
    const auto current = std::make_shared<StatisticsRequest>(request);
    _configuration.configure(
        compile_context,
        [name = _name, context = _context, inputs, current, tuning](const CLCompileContext &target, HeldFrames &frames)
        { return std::make_unique<Configuration>(name, context, target, frames.inputs(inputs), *current, tuning); });
    _request = current;
}

void StatisticsEngine::configure(const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                                 const CLRegions &regions, StatisticsRequest request)
{
    ARM_COMPUTE_ERROR_THROW_ON(validate_labelled(_name, infos_of(inputs), regions, request));
    check_same_context(_name, compile_context, _context);
    request.grouping = PreparedRegions::of(regions).grouping;
    const auto current = std::make_shared<StatisticsRequest>(request);
    _configuration.configure(
        compile_context,
        [name = _name, context = _context, inputs, regions, current](const CLCompileContext &target, HeldFrames &frames)
        {
            auto grouped = std::make_unique<GroupedInputs>(name, context, target, frames.inputs(inputs), regions);
            auto configuration = std::make_unique<Configuration>(name, context, target, grouped->tensors(), *current);
            configuration->grouped = std::move(grouped);
            return configuration;
        });
    _request = current;
}

StatisticsRequest StatisticsEngine::current_request() const
{
    check_retargetable(_name, _configuration.is_configured());
    return *_request;
}

void StatisticsEngine::set_selection(const Selection &selection)
{
    StatisticsRequest request = current_request();
    request.info.selection = selection;
    retarget(request);
}

void StatisticsEngine::set_region(const ImageRegion &region)
{
    StatisticsRequest request = current_request();
    ARM_COMPUTE_ERROR_ON_MSG(request.grouping != nullptr, std::string(_name) + ": labels take no rectangle");
    request.info.region = region;
    retarget(request);
}

void StatisticsEngine::retarget(const StatisticsRequest &request)
{
    const StatisticsInputInfos infos = infos_of(_configuration->tensors);
    ARM_COMPUTE_ERROR_THROW_ON(validate_statistics(_name, infos, request));
    auto format = std::make_shared<const RecordFormat>(StatisticsProblem(infos, request));
    check_same_plan(_name, _configuration->reader.format->problem, format->problem);
    _configuration->pass.retarget(format->problem);
    _configuration->reader.format = std::move(format);
    *_request = request;
}

const CLAsyncResult<StatisticsResult> &StatisticsEngine::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(!_configuration.is_configured(),
                             std::string(_name) + ": not configured; call configure() before run()");
    try
    {
        _configuration.run([this](Configuration &configuration) { configuration.run(scheduler_of(_context).queue()); });
    }
    catch (...)
    {
        // What failed may have been a new configuration, which leaves the old one its result.
        _configuration->latest.reset();
        throw;
    }
    return *_configuration->latest;
}

StatisticsResult StatisticsEngine::result() const
{
    ARM_COMPUTE_ERROR_ON_MSG(!_configuration.is_configured(),
                             std::string(_name) + ": not configured; call configure() and run() before result()");
    ARM_COMPUTE_ERROR_ON_MSG(!_configuration->latest,
                             std::string(_name) +
                                 ": there is no result; call run() before result(), and again if it throws");
    return _configuration->latest->result();
}

size_t StatisticsEngine::scratch_bytes() const
{
    return _configuration.is_configured() ? _configuration->pass.scratch_bytes() : 0;
}
} // namespace clstat_v1
} // namespace arm_compute
