#include "src/runtime/CL/axis/RankingEngine.h"

#include "arm_compute/core/Utils.h"
#include "src/core/CheckedSize.h"
#include "src/core/CL/kernels/axis/BracketPlan.h"
#include "src/core/CL/kernels/order/Launch.h"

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

size_t RankingEngine::counters_for(const LineTiling &tiling) const
{
    return needs_ranks(_program.operation) ? line_counters(tiling.lanes, _tuning.gpu_shape) : 0;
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

bool RankingEngine::configure_strips(const CLCompileContext &compile_context, const LibraryKernel &code)
{
    const auto plan = plan_held_strips(_problem, _program.operation, compile_context.description(), _tuning);
    if (plan)
    {
        _whole.configure(compile_context, code, _program, ItemShape::of(plan->strips));
        _whole.set_tiling(plan->tiling);
    }
    return plan.has_value();
}

bool RankingEngine::configure_resident(const CLCompileContext &compile_context, const LibraryKernel &code)
{
    const size_t value_bytes = held_value_bytes(_problem, _program.operation);

    // Several lanes need registers to work together, so a larger group is better than lanes as full as a single one.
    LineProgram program = _program;
    const size_t lane_values = divide_up(_problem.length * (value_bytes / sizeof(cl_uint)), program.max_group);
    if (_tuning.lane_values != 0 && lane_values > _tuning.lane_values && lane_values <= _tuning.one_lane_values)
    {
        program.max_group = allowed_group(compile_context.description(), 2 * program.max_group);
    }

    const bool ranks = needs_ranks(_program.operation);
    // Only the built kernel tells how large a group may be, and a smaller group may call for another kernel.
    for (size_t group = program.max_group; const auto residence = _planner.resident(value_bytes, ranks, group);)
    {
        const LineTiling &tiling = residence->tiling;
        const ItemShape shape{std::gcd(residence->capacity, size_t{_tuning.chunk}), tiling.lanes == 1,
                              residence->capacity, residence->in_bounds};
        if (ranks)
        {
            // Local memory for a larger group would keep others from the compute unit. Each size is a kernel build.
            const size_t items = std::max<size_t>(tiling.lanes * tiling.group_lines, _tuning.resident_group);
            while (program.max_group / 2 >= items)
            {
                program.max_group /= 2;
            }
        }
        group = _whole.configure(compile_context, code, program, shape);
        if (tiling.lanes * tiling.group_lines <= group)
        {
            _whole.set_tiling({tiling.adjacent, tiling.lanes, tiling.group_lines, 1, _problem.length});
            return true;
        }
    }
    return false;
}

bool RankingEngine::configure_bracketed(const LineSetting &setting, const std::vector<double> &quantiles)
{
    for (size_t group = _program.max_group; const auto tiling = _planner.bracketing(group);)
    {
        const auto plan = plan_brackets(_problem, quantiles, *tiling, setting.compile_context.description(), _tuning);
        if (!plan)
        {
            break;
        }
        ItemShape shape{_tuning.chunk, !_tuning.gpu_shape};
        shape.brackets = plan->brackets;
        group = _whole.configure(setting.compile_context, kernels::bracketed_quantiles, _program, shape);
        if (tiling->lanes * tiling->group_lines <= group)
        {
            _whole.set_tiling(*tiling);
            _walk.parameters().quantiles.lane_samples = static_cast<cl_uint>(plan->lane_samples);
            _walk.parameters().quantiles.margin = _tuning.bracket_margin;
            allocate_scratch(setting.context, 0, 0, plan->lists);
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

bool RankingEngine::configure_split(const LineSetting &setting, const LibraryKernel &code)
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
        group = _whole.configure(setting.compile_context, code, _program, shape);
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
    const size_t counters = counters_for(_planner.streaming(_program.max_group, LinePlanner::max_counting_lines));
    const TailPlanner tails(
        _problem, compile_context.description(), _tuning.splitting,
        {summary_bytes(_problem), summary_bytes(_problem), state_bytes() + counters * sizeof(cl_uint)});
    if (tails.most_items() < _problem.lines)
    {
        return std::nullopt;
    }
    const auto lists = tails.lists_for(configure_pass(compile_context, kernels::streamed_summarise,
                                                      kernels::streamed_fold, shape, tails.most_items()));
    if (lists)
    {
        const size_t group = _guess.emplace().configure(compile_context, kernels::streamed_guess, _program, shape);
        _guess->set_tiling(_planner.splitting(group));
    }
    return lists;
}

void RankingEngine::configure_kernels(const LineSetting &setting, Kernels own, Splits splits,
                                      const std::vector<double> &quantiles)
{
    const CLCompileContext &compile_context = setting.compile_context;
    splits = _planner.is_long_enough_to_split() ? splits : Splits::Nothing;
    // A row that is split need not be turned into a column first.
    const bool splits_rows = splits == Splits::Everything && _problem.is_reduced[0];
    _is_one_launch = (!splits_rows && configure_strips(compile_context, own.strips)) ||
                     (splits == Splits::Everything && configure_split(setting, own.whole)) ||
                     configure_resident(compile_context, own.whole) || configure_bracketed(setting, quantiles);
    if (_is_one_launch)
    {
        return;
    }

    ItemShape shape = split_shape();
    const auto lists = splits != Splits::Nothing ? configure_split_pass(compile_context, shape) : std::nullopt;
    if (!lists)
    {
        shape = {_planner.streaming_chunk(), !_tuning.gpu_shape};
        configure_pass(compile_context, kernels::streamed_summarise, kernels::streamed_fold, shape);
    }
    const auto build = [&](CLLineKernel &kernel, const LibraryKernel &code)
    {
        return kernel.configure(compile_context, code, _program, shape);
    };
    _step.set_tiling(LinePlanner::line_by_line(build(_step, own.step)));
    if (needs_ranks(_program.operation))
    {
        const size_t group = std::min(build(_count, kernels::streamed_count), build(_choose, kernels::streamed_choose));
        LineTiling tiling = _planner.streaming(group, LinePlanner::max_counting_lines);
        _count.set_tiling(tiling);
        tiling.parts = 1;
        _choose.set_tiling(tiling);
    }
    if (const auto *clip = std::get_if<LineClip>(&_program.operation); clip != nullptr && clip->marks_rejected)
    {
        _mark.set_tiling(_planner.streaming(build(_mark, kernels::streamed_mark), _program.max_group));
    }
    allocate_scratch(setting.context, device::LINE_HEADER_BYTES, state_bytes(), lists, counters_for(_count.tiling()));
}

void RankingEngine::enqueue_step(const Window &lines, cl::CommandQueue &queue, device::LineStep step, size_t argument)
{
    _step.set_step(step).set_argument(argument).run(lines, queue);
}

void RankingEngine::enqueue_search(const Window &lines, cl::CommandQueue &queue, device::LineStep seek, size_t argument)
{
    enqueue_step(lines, queue, seek, argument);
    // Once the two ranks have parted, each has half of the counters.
    const auto digit_bits = static_cast<size_t>(__builtin_ctzll(counters_for(_count.tiling()))) - 1;
    for (size_t digits = divide_up(key_bits() - 1, digit_bits); digits != 0; --digits)
    {
        _count.run(lines, queue);
        _choose.run(lines, queue);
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
        const device::LineScratch &layout = _walk.scratch_layout();
        clear_words(queue, _walk.scratch, layout.counters / sizeof(cl_ulong),
                    (layout.partials - layout.counters) / sizeof(cl_ulong));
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
