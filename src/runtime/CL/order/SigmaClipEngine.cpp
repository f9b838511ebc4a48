#include "src/runtime/CL/order/SigmaClipEngine.h"

#include "arm_compute/runtime/CL/CLMemory.h"

#include <algorithm>
#include <climits>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
std::optional<device::ShortlistPlan> plan_for(const ClipProblem &problem, const CLDeviceDescription &device,
                                              const CountingTuning &tuning)
{
    const bool has_ranks = problem.iterates_on_ranks() || problem.info.with_median;
    return plan_shortlist(problem.sets, has_ranks ? problem.ranks : RankLayout({}, false), &problem.info, device,
                          tuning);
}
} // namespace

SigmaClipEngine::SigmaClipEngine(const char *function_name, CLRuntimeContext *context,
                                 const CLCompileContext &compile_context, const StatisticsInputs &inputs,
                                 const ICLTensor *rejected, const SigmaClipInfo &info, const CountingTuning &tuning)
    : _problem(std::make_shared<const ClipProblem>(infos_of(inputs), info)),
      _state(CLMemory(context, _problem->state_words(), sizeof(int64_t)).cl_buffer()),
      _shortlist(plan_for(*_problem, compile_context.description(), tuning)),
      _state_courier(compile_context, _problem->state_words())
{
    _kernel.configure(function_name, compile_context, inputs, *_problem, &_state, _shortlist.buffers());
    size_t listing_groups = _kernel.listing_groups();
    SetProblem uncounted = _problem->sets;
    uncounted.info.statistics = Statistic::Count;
    if (_problem->iterates_on_ranks() || info.with_median)
    {
        _selection.emplace(function_name, context, compile_context, inputs, uncounted, _problem->ranks, tuning,
                           _shortlist.buffers(), &_state);
        listing_groups = std::min(listing_groups, _selection->listing_groups());
    }
    _shortlist.configure(function_name, context, compile_context, inputs, _problem->sets, tuning, listing_groups);
    if (info.with_median)
    {
        _rank_courier.emplace(compile_context, _selection->record_words());
    }
    if (rejected != nullptr)
    {
        const StatisticsInputs tensors{inputs.input, rejected, inputs.mask};
        constexpr const char *role = "the output for rejected values";
        _mark.emplace(function_name, role, compile_context, kernels::clip_mark, tensors, uncounted);
        if (info.region)
        {
            uncounted.region = {0, 0, rejected->info()->dimension(0), rejected->info()->dimension(1)};
            _unmark.emplace(function_name, role, compile_context, kernels::clip_mark, tensors, uncounted);
        }
    }
}

const cl::Buffer &SigmaClipEngine::ranks() const
{
    return _selection ? _selection->buffer() : _state;
}

void SigmaClipEngine::enqueue_sums(cl::CommandQueue &queue, bool only_active)
{
    _kernel.set_only_active(only_active);
    _kernel.run(_kernel.window(), queue);
}

cl_uint SigmaClipEngine::enqueue_iterations(cl::CommandQueue &queue)
{
    const uint64_t limit = _problem->info.max_iterations.value_or(UINT_MAX);
    const cl_uint rounds_between_questions = _problem->info.max_iterations ? most_unwatched_iterations : 1;
    // A round in which ranks miss with the shortlist is lost. No later one reads the list.
    const uint64_t rounds = limit + (_shortlist.buffers() != nullptr && _problem->iterates_on_ranks() ? 1 : 0);
    for (cl_uint round = 1;; ++round)
    {
        if (_problem->iterates_on_sums())
        {
            enqueue_sums(queue, true);
        }
        if (_problem->iterates_on_ranks())
        {
            _selection->enqueue_round(queue, {round, true});
        }
        _kernel.enqueue_step(queue, round <= limit ? device::CLIP_ITERATION : device::CLIP_SPARE_ITERATION, ranks(),
                             round);
        if (round == rounds || (round < limit && round % rounds_between_questions == 0 && !changed_in(queue, round)))
        {
            return round;
        }
    }
}

bool SigmaClipEngine::changed_in(cl::CommandQueue &queue, cl_uint round) const
{
    cl_uint last_change = 0;
    check_cl(queue.enqueueReadBuffer(_state, CL_TRUE, _problem->flag_at() * sizeof(int64_t), sizeof(last_change),
                                     &last_change),
             "ask whether clipping has ended");
    return last_change == round;
}

CLAsyncResult<SigmaClipResult> SigmaClipEngine::run(cl::CommandQueue &queue)
{
    const SigmaClipInfo &info = _problem->info;
    _kernel.check_ready();
    if (_mark)
    {
        _mark->check_ready();
        _mark->check_apart();
    }

    _shortlist.enqueue(queue);
    clear_words(queue, _state, 0, _problem->state_words());
    if (_selection)
    {
        _selection->clear_counters(queue);
    }
    _kernel.enqueue_step(queue, device::CLIP_START, ranks());
    const cl_uint rounds = enqueue_iterations(queue);
    if (info.final_mask == FinalMask::LastBounds)
    {
        _kernel.enqueue_step(queue, device::CLIP_APPLY_LAST_BOUNDS, ranks());
    }

    // What the iterations have measured of a window that has not changed since is already the result.
    enqueue_sums(queue, _problem->iterates_on_sums());
    if (info.with_median)
    {
        _selection->enqueue_until_found(queue, {rounds + 1, _problem->iterates_on_ranks()}, false);
    }
    if (_unmark)
    {
        _unmark->enqueue(queue, _state, cl_uchar{0});
    }
    if (_mark)
    {
        _mark->enqueue(queue, _state, cl_uchar{1});
    }
    return enqueue_reads(queue);
}

CLAsyncResult<SigmaClipResult> SigmaClipEngine::enqueue_reads(cl::CommandQueue &queue)
{
    const auto of_ranks = _rank_courier ? std::optional(_rank_courier->enqueue(queue, ranks())) : std::nullopt;
    const auto read = [problem = _problem, of_ranks](const Words &state)
    {
        const Words ranked = of_ranks ? of_ranks->wait() : state;
        return Result(problem->sets.sets(), problem->sets.channels,
                      [problem, state, ranked](size_t set, size_t channel)
                      { return problem->read(state, ranked->data(), set, channel); });
    };
    return _state_courier.enqueue(queue, _state).handle(read);
}
} // namespace clstat_v1
} // namespace arm_compute
