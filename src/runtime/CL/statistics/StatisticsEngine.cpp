#include "src/runtime/CL/statistics/StatisticsEngine.h"

#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/CLStatisticsFoldKernel.h"
#include "src/core/CL/kernels/CLStatisticsKernel.h"
#include "src/core/statistics/Records.h"
#include "src/runtime/CL/ReadBackPool.h"

#include <algorithm>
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
// A result up to this size is copied, so that keeping it does not keep its read-back memory from the next run.
constexpr size_t max_copied_words = 2048;

/** What the handles of a configuration's runs share. */
struct SharedState
{
    explicit SharedState(const StatisticsProblem &problem)
        : format(std::make_shared<const RecordFormat>(problem)),
          words(std::max<size_t>(checked_product(problem.images, format->layout.record_words()), 1))
    {
    }

    std::shared_ptr<const RecordFormat> format;
    size_t words;
    /** False at first and after a failure: a complete run clears the next one's totals. */
    std::atomic<bool> totals_are_clear{false};
};

StatisticsResult wait_for(const ReadBackPool::Read &read, SharedState &state)
{
    if (const cl_int error = read.event.wait(); error != CL_SUCCESS)
    {
        state.totals_are_clear = false;
        throw CLError(error, "finish a run of statistics");
    }
    std::shared_ptr<const int64_t> words = read.words;
    if (state.words <= max_copied_words)
    {
        const auto copy = std::make_shared<const std::vector<int64_t>>(words.get(), words.get() + state.words);
        words = std::shared_ptr<const int64_t>(copy, copy->data());
    }
    return StatisticsResult(
        std::make_shared<const Records>(Records{state.format, std::move(words), 0, state.format->problem.images}));
}
} // namespace

struct StatisticsEngine::Configuration
{
    std::shared_ptr<SharedState> state;
    StatisticsBuffers buffers;
    size_t table_words{0};
    CLStatisticsKernel kernel;
    CLStatisticsFoldKernel fold_kernel;
    std::optional<ReadBackPool> read_backs;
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
    CLScheduler &scheduler = scheduler_of(_context);
    const CLDeviceDescription &device = compile_context.description();
    ARM_COMPUTE_ERROR_ON_MSG(compile_context.context()() != scheduler.context()(),
                             std::string(_name) +
                                 ": the compile context belongs to another OpenCL context than the function's queue");

    auto next = std::make_unique<Configuration>();
    next->kernel.configure(_name, compile_context, inputs, request, tuning.value_or(default_statistics_tuning(device)),
                           &next->buffers);
    const StatisticsProblem problem(infos_of(inputs), request);
    // Built even where this size does without it, so that another size compiles nothing.
    if (CLStatisticsFoldKernel::may_be_needed(problem, device))
    {
        next->fold_kernel.configure(compile_context, problem, &next->kernel.plan(), &next->buffers);
    }

    const auto allocate = [this](size_t words)
    {
        return CLMemory(_context, words, sizeof(int64_t)).cl_buffer();
    };
    next->state = std::make_shared<SharedState>(problem);
    next->table_words = std::max<size_t>(next->kernel.plan().table_words(), 1);
    next->buffers = {allocate(next->state->words), allocate(next->state->words), allocate(next->table_words)};
    next->read_backs.emplace(compile_context, scheduler.queue(), next->state->words);
    _configuration = std::move(next);
}

const CLAsyncResult<StatisticsResult> &StatisticsEngine::run()
{
    ARM_COMPUTE_ERROR_ON_MSG(_configuration == nullptr,
                             std::string(_name) + ": not configured; call configure() before run()");
    Configuration &c = *_configuration;
    c.latest.reset();
    c.kernel.check_ready();

    cl::CommandQueue &queue = scheduler_of(_context).queue();
    const LaunchPlan &plan = c.kernel.plan();
    if (!c.state->totals_are_clear.exchange(false))
    {
        check_cl(queue.enqueueFillBuffer(c.buffers.totals, cl_long{0}, 0, c.state->words * sizeof(int64_t)),
                 "clear the totals");
    }
    for (int launch = 0; launch < c.kernel.window().x().end(); ++launch)
    {
        Window one_launch;
        one_launch.set(Window::DimX, Window::Dimension(launch, launch + 1));
        c.kernel.run(one_launch, queue);
        if (plan.table_words() != 0)
        {
            c.fold_kernel.run(one_launch, queue);
        }
    }
    const ReadBackPool::Read read = c.read_backs->enqueue(queue, c.buffers.totals);
    check_cl(queue.flush(), "submit a run of statistics");

    std::swap(c.buffers.totals, c.buffers.next_totals);
    c.state->totals_are_clear = plan.num_launches() != 0;
    return c.latest.emplace(read.event, [read, state = c.state] { return wait_for(read, *state); });
}

StatisticsResult StatisticsEngine::result() const
{
    ARM_COMPUTE_ERROR_ON_MSG(_configuration == nullptr,
                             std::string(_name) + ": not configured; call configure() and run() before result()");
    ARM_COMPUTE_ERROR_ON_MSG(!_configuration->latest,
                             std::string(_name) + ": there is no result; call run() before result()");
    return _configuration->latest->result();
}

size_t StatisticsEngine::scratch_bytes() const
{
    return _configuration != nullptr
               ? (2 * _configuration->state->words + _configuration->table_words) * sizeof(int64_t)
               : 0;
}
} // namespace clstat_v1
} // namespace arm_compute
