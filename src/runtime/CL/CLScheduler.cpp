#include "arm_compute/runtime/CL/CLScheduler.h"

#include "arm_compute/core/CL/ICLKernel.h"
#include "arm_compute/core/Error.h"
#include "src/core/CL/Query.h"
#include "src/runtime/CL/OpenDevice.h"

#include <atomic>
#include <mutex>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
void check_queue(const cl::CommandQueue &queue, const CLCompileContext &target)
{
    const char *action = "query the OpenCL queue";
    ARM_COMPUTE_ERROR_ON_MSG(queue() == nullptr, "CLScheduler: the queue is null");
    ARM_COMPUTE_ERROR_ON_MSG((query<CL_QUEUE_PROPERTIES>(queue, action) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                             "CLScheduler: the queue runs commands out of order; an in-order queue is needed");
    ARM_COMPUTE_ERROR_ON_MSG(query<CL_QUEUE_CONTEXT>(queue, action)() != target.context()() ||
                                 query<CL_QUEUE_DEVICE>(queue, action)() != target.get_device()(),
                             "CLScheduler: the queue belongs to another context or device; it must belong to those "
                             "given with it");
}
} // namespace

struct CLScheduler::State
{
    /** Assigns in place, so that references which callers hold stay valid. */
    void adopt(const CLCompileContext &target, cl::CommandQueue new_queue)
    {
        compile_context = target;
        context = target.context();
        queue = std::move(new_queue);
        is_initialised = true;
    }

    State &initialised()
    {
        if (!is_initialised)
        {
            const std::lock_guard lock(mutex);
            if (!is_initialised)
            {
                const CLCompileContext target = open_device(select_device());
                adopt(target, create_queue(target));
            }
        }
        return *this;
    }

    std::mutex mutex;
    std::atomic<bool> is_initialised{false};
    std::optional<CLCompileContext> compile_context;
    cl::Context context;
    cl::CommandQueue queue;
    std::atomic<ICLTuner *> tuner{nullptr};
};

CLScheduler::CLScheduler() : _state(std::make_unique<State>())
{
}

CLScheduler::~CLScheduler() = default;

CLScheduler &CLScheduler::get()
{
    static auto *const scheduler = new CLScheduler();
    return *scheduler;
}

void CLScheduler::default_init(ICLTuner *tuner)
{
    _state->initialised();
    set_tuner(tuner);
}

void CLScheduler::default_init_with_context(const cl::Device &device, const cl::Context &context, ICLTuner *tuner)
{
    const CLCompileContext target(context, device);
    init(target, create_queue(target), tuner);
}

void CLScheduler::init(cl::Context context, cl::CommandQueue queue, const cl::Device &device, ICLTuner *tuner)
{
    init(CLCompileContext(std::move(context), device), std::move(queue), tuner);
}

void CLScheduler::init(const CLCompileContext &compile_context, cl::CommandQueue queue, ICLTuner *tuner)
{
    check_queue(queue, compile_context);
    const std::lock_guard lock(_state->mutex);
    _state->adopt(compile_context, std::move(queue));
    set_tuner(tuner);
}

bool CLScheduler::is_initialised() const
{
    return _state->is_initialised;
}

cl::Context &CLScheduler::context()
{
    return _state->initialised().context;
}

cl::CommandQueue &CLScheduler::queue()
{
    return _state->initialised().queue;
}

CLCompileContext &CLScheduler::compile_context()
{
    return *_state->initialised().compile_context;
}

GPUTarget CLScheduler::target()
{
    return compile_context().description().target;
}

void CLScheduler::set_tuner(ICLTuner *tuner)
{
    _state->tuner = tuner;
}

void CLScheduler::enqueue(ICLKernel &kernel, bool flush)
{
    ARM_COMPUTE_ERROR_ON_MSG(!kernel.is_window_configured(),
                             "CLScheduler: the kernel is not configured; call its configure() before enqueueing it");
    if (ICLTuner *tuner = _state->tuner; tuner != nullptr && !kernel.config_id().empty())
    {
        tuner->tune_kernel_dynamic(kernel);
    }
    kernel.run(kernel.window(), queue());
    if (flush)
    {
        check_cl(queue().flush(), "flush the OpenCL queue");
    }
}

void CLScheduler::sync()
{
    check_cl(queue().finish(), "wait for the OpenCL queue");
}

cl::Event CLScheduler::enqueue_sync_event()
{
    cl::Event event;
    check_cl(queue().enqueueMarkerWithWaitList(nullptr, &event), "enqueue a marker");
    check_cl(queue().flush(), "flush the OpenCL queue");
    return event;
}
} // namespace clstat_v1
} // namespace arm_compute
