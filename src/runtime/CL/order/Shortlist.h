#pragma once

#include "arm_compute/runtime/CL/CLMemory.h"
#include "arm_compute/runtime/CL/CLRuntimeContext.h"
#include "src/core/CL/kernels/CLShortlistKernel.h"
#include "src/core/CL/kernels/order/ShortlistPlan.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The shortlist of a function's inputs, if they get one. See cl_kernels/shared/shortlist.h. */
class Shortlist
{
public:
    explicit Shortlist(const std::optional<device::ShortlistPlan> &plan) : _plan(plan)
    {
    }
    // The kernels point into the object.
    Shortlist(const Shortlist &) = delete;
    Shortlist &operator=(const Shortlist &) = delete;

    /** For the kernels that read it; null if there is none. */
    const CLShortlistKernel::Buffers *buffers() const
    {
        return _plan ? &_buffers : nullptr;
    }

    /** Follows the configuring of those kernels, the least of which has @p reading_groups. */
    void configure(const char *function_name, CLRuntimeContext *context, const CLCompileContext &compile_context,
                   const StatisticsInputs &inputs, const SetProblem &problem, const CountingTuning &tuning,
                   size_t reading_groups)
    {
        if (_plan)
        {
            _kernel.configure(function_name, compile_context, inputs, problem, *_plan, tuning, reading_groups,
                              &_buffers);
            _buffers.values = CLMemory(context, _kernel.capacity(), problem.element_bytes()).cl_buffer();
            _buffers.state = CLMemory(context, _kernel.state_words(), sizeof(int64_t)).cl_buffer();
            cl::CommandQueue &queue = scheduler_of(context).queue();
            clear_words(queue, _buffers.state, 0, _kernel.state_words());
            // Whole vectors are loaded around a sublist's ends, so the values beyond them must be defined.
            check_cl(queue.enqueueFillBuffer(_buffers.values, cl_uchar{0}, 0, _buffers.values.getInfo<CL_MEM_SIZE>()),
                     "clear the memory for a shortlist");
            // A run may come on another queue.
            check_cl(queue.finish(), "clear the memory for a shortlist");
        }
    }

    void enqueue(cl::CommandQueue &queue)
    {
        if (_plan)
        {
            _kernel.run(_kernel.window(), queue);
        }
    }

private:
    std::optional<device::ShortlistPlan> _plan;
    CLShortlistKernel::Buffers _buffers;
    CLShortlistKernel _kernel;
};
} // namespace clstat_v1
} // namespace arm_compute
