#pragma once

#include "src/core/CL/KernelLaunch.h"
#include "src/core/CL/kernels/Overlap.h"
#include "src/core/CL/ProcessExit.h"
#include "src/core/CL/ProgramBatch.h"
#include "src/runtime/CL/Allocations.h"
#include "src/runtime/CL/HeldFrames.h"

#include <functional>
#include <memory>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The tensors of work that may overwrite its input. Only its last kernel may write to the output. */
struct MaybeInPlace
{
    const ICLTensor *input{nullptr};
    const ICLTensor *output{nullptr};
};

/** How every function holds its kernels and scratch memory, the @p Engine: together with the means to make it again.
 *
 * When a driver refuses a launch, the engine is made anew for a device with smaller work-groups, and the run starts
 * over. So no kernel needs a retry of its own, and a run that is accepted pays nothing. It is also made anew when a
 * ring among its inputs has frames in other slots.
 */
template <typename Engine>
class Planned
{
public:
    /** It must own copies of its arguments, and pass them through the HeldFrames. */
    using Make = std::function<std::unique_ptr<Engine>(const CLCompileContext &, HeldFrames &)>;

    Planned() = default;
    Planned(Planned &&) noexcept = default;
    Planned &operator=(Planned &&) noexcept = default;
    ~Planned()
    {
        keep_if_exiting(_plan);
    }

    /** If this throws, the previous engine stays. */
    void configure(const CLCompileContext &compile_context, Make make, const MaybeInPlace &tensors = {})
    {
        auto plan = std::make_unique<Plan>(Plan{compile_context, std::move(make), tensors});
        const auto attempt = [&](size_t limit)
        {
            plan->engine = plan->make(with_group_limit(compile_context, limit), plan->frames);
            plan->limit = limit;
        };
        const AllocationMark start;
        ProgramBatch::run(
            [&]
            {
                plan->engine.reset();
                plan->frames = {};
                start.rewind();
                shrink_groups_until_accepted(compile_context.description().max_work_group_size, attempt);
            });
        _plan = std::move(plan);
    }

    /** For the video engines, which are told at each run which frames to read. */
    void configure(const CLCompileContext &compile_context,
                   std::function<std::unique_ptr<Engine>(const CLCompileContext &)> make)
    {
        configure(compile_context, [make_engine = std::move(make)](const CLCompileContext &target, HeldFrames &)
                  { return make_engine(target); });
    }

    void reset()
    {
        _plan.reset();
    }

    bool is_configured() const
    {
        return _plan != nullptr;
    }

    /** The engine may be another after each run(). */
    Engine *operator->() const
    {
        return _plan->engine.get();
    }

    /** Calls `enqueue(engine)`. A new engine is kept only once a run of it has been accepted. */
    template <typename Enqueue>
    void run(const Enqueue &enqueue)
    {
        Plan &plan = *_plan;
        const auto attempt = [&](size_t limit)
        {
            if (limit == plan.limit && plan.frames.is_current())
            {
                plan.frames.gather();
                enqueue(*plan.engine);
                return;
            }
            const CLCompileContext target = with_group_limit(plan.compile_context, limit);
            HeldFrames frames = plan.frames.now(target);
            std::unique_ptr<Engine> engine = plan.make(target, frames);
            frames.gather();
            enqueue(*engine);
            plan.engine = std::move(engine);
            plan.frames = std::move(frames);
            plan.limit = limit;
        };
        // A second attempt would take what the first has overwritten for input.
        const auto is_input_intact = [&](const LaunchRefused &refusal)
        {
            return refusal.piece == Piece::First || !overlap(plan.tensors.input, plan.tensors.output);
        };
        shrink_groups_until_accepted(plan.limit, attempt, is_input_intact);
    }

private:
    struct Plan
    {
        CLCompileContext compile_context;
        Make make;
        MaybeInPlace tensors;
        HeldFrames frames{};
        std::unique_ptr<Engine> engine{};
        size_t limit{0};
    };

    std::unique_ptr<Plan> _plan;
};
} // namespace clstat_v1
} // namespace arm_compute
