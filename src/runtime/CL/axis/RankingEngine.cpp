#include "src/runtime/CL/axis/RankingEngine.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"

#include <algorithm>
#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
size_t RankingEngine::state_bytes() const
{
    return summary_bytes(_problem) + device::LINE_STATE_BYTES_BESIDE_SUMMARY;
}

size_t RankingEngine::key_bits() const
{
    switch (values_of(_problem, _program.operation))
    {
        case LineValues::Binary64:
            return 64;
        case LineValues::Reals:
            return 8 * data_size_from_type(_problem.real_type());
        default:
            return 8 * data_size_from_type(_problem.data_type);
    }
}

bool RankingEngine::configure_strips(const CLCompileContext &compile_context, const char *name)
{
    const auto plan = plan_held_strips(_problem, _program.operation, compile_context.description(), _tuning);
    if (plan)
    {
        _whole.configure(compile_context, name, _program, ItemShape::of(plan->strips));
        _whole.set_tiling(plan->tiling);
    }
    return plan.has_value();
}

bool RankingEngine::configure_resident(const CLCompileContext &compile_context, const char *name, bool needs_ranks)
{
    const LineValues values = values_of(_problem, _program.operation);
    const bool are_long = values == LineValues::Longs || values == LineValues::Binary64;
    const size_t value_bytes = are_long ? sizeof(cl_long) : data_size_from_type(_problem.real_type());

    // Several lanes need registers to work together, so a larger group is better than lanes as full as a single one.
    LineProgram program = _program;
    const size_t lane_values = divide_up(_problem.length * (value_bytes / sizeof(cl_uint)), program.max_group);
    if (_tuning.lane_values != 0 && lane_values > _tuning.lane_values && lane_values <= _tuning.one_lane_values)
    {
        program.max_group = allowed_group(compile_context.description(), 2 * program.max_group);
    }

    // Only the built kernel tells how large a group may be, and a smaller group may call for another kernel.
    for (size_t group = program.max_group; const auto residence = _planner.resident(value_bytes, needs_ranks, group);)
    {
        const LineTiling &tiling = residence->tiling;
        const ItemShape shape{std::gcd(residence->capacity, size_t{_tuning.chunk}), tiling.lanes == 1,
                              residence->capacity, residence->in_bounds};
        group = _whole.configure(compile_context, name, program, shape);
        if (tiling.lanes * tiling.group_lines <= group)
        {
            _whole.set_tiling({tiling.adjacent, tiling.lanes, tiling.group_lines, 1, _problem.length});
            return true;
        }
    }
    return false;
}

ItemShape RankingEngine::split_shape() const
{
    // The lists are too short for long chunks.
    ItemShape shape{std::min(_tuning.chunk, _tuning.splitting.most_chunk), !_tuning.gpu_shape};
    shape.splits = true;
    return shape;
}

bool RankingEngine::configure_split(const LineSetting &setting, const char *name)
{
    const TailPlanner tails(_problem, setting.compile_context.description(), _tuning.splitting);
    const ItemShape shape = split_shape();
    for (size_t group = _program.max_group;;)
    {
        const LineTiling tiling = _planner.splitting(group);
        const auto lists = tails.lists_for(tiling);
        if (!lists || !_planner.suits_splitting(tiling))
        {
            return false;
        }
        group = _whole.configure(setting.compile_context, name, _program, shape);
        if (tiling.lanes * tiling.group_lines <= group)
        {
            _whole.set_tiling(tiling);
            allocate_scratch(setting.context, 0, 0, lists);
            return true;
        }
    }
}

std::optional<TailPlanner::Lists> RankingEngine::configure_split_pass(const CLCompileContext &compile_context,
                                                                      const ItemShape &shape)
{
    const TailPlanner tails(_problem, compile_context.description(), _tuning.splitting,
                            {summary_bytes(_problem), summary_bytes(_problem), state_bytes()});
    if (tails.most_items() < _problem.lines)
    {
        return std::nullopt;
    }
    const auto lists = tails.lists_for(
        configure_pass(compile_context, "streamed_summarise", "streamed_fold", shape, tails.most_items()));
    if (lists)
    {
        const size_t group = _guess.emplace().configure(compile_context, "streamed_guess", _program, shape);
        _guess->set_tiling(_planner.splitting(group));
    }
    return lists;
}

void RankingEngine::configure_kernels(const LineSetting &setting, Kernels kernels, bool needs_ranks, Splits splits)
{
    const CLCompileContext &compile_context = setting.compile_context;
    splits = _planner.is_long_enough_to_split() ? splits : Splits::Nothing;
    // A row that is split need not be turned into a column first.
    const bool splits_rows = splits == Splits::Everything && _problem.is_reduced[0];
    _is_one_launch = (!splits_rows && configure_strips(compile_context, kernels.strips)) ||
                     (splits == Splits::Everything && configure_split(setting, kernels.whole)) ||
                     configure_resident(compile_context, kernels.whole, needs_ranks);
    if (_is_one_launch)
    {
        return;
    }

    ItemShape shape = split_shape();
    const auto lists = splits != Splits::Nothing ? configure_split_pass(compile_context, shape) : std::nullopt;
    if (!lists)
    {
        shape = {_planner.streaming_chunk(), !_tuning.gpu_shape};
        configure_pass(compile_context, "streamed_summarise", "streamed_fold", shape);
    }
    const auto build = [&](CLLineKernel &kernel, const char *name)
    {
        return kernel.configure(compile_context, name, _program, shape);
    };
    _step.set_tiling(LinePlanner::line_by_line(build(_step, kernels.step)));
    if (needs_ranks)
    {
        _count.set_tiling(_planner.streaming(build(_count, "streamed_count"), LinePlanner::max_counting_lines));
        _choose.set_tiling(LinePlanner::line_by_line(build(_choose, "streamed_choose")));
    }
    if (const auto *clip = std::get_if<LineClip>(&_program.operation); clip != nullptr && clip->marks_rejected)
    {
        _mark.set_tiling(_planner.streaming(build(_mark, "streamed_mark"), _program.max_group));
    }
    allocate_scratch(setting.context, device::LINE_HEADER_BYTES, state_bytes(), lists);
}

void RankingEngine::enqueue_step(const Window &lines, cl::CommandQueue &queue, device::LineStep step, size_t argument)
{
    _step.set_step(step).set_argument(argument).run(lines, queue);
}

void RankingEngine::enqueue_search(const Window &lines, cl::CommandQueue &queue, device::LineStep seek, size_t argument)
{
    enqueue_step(lines, queue, seek, argument);
    for (size_t shift = key_bits(); shift != 0;)
    {
        shift -= device::LINE_DIGIT_BITS;
        _count.set_argument(shift).run(lines, queue);
        _choose.set_argument(shift).run(lines, queue);
    }
}

void RankingEngine::enqueue_batch(const Window &lines, cl::CommandQueue &queue)
{
    if (_is_one_launch)
    {
        _whole.run(lines, queue);
    }
    else
    {
        enqueue_step(lines, queue, device::STEP_START);
        if (_guess)
        {
            _guess->run(lines, queue);
        }
        enqueue_streamed(lines, queue);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
