#include "src/runtime/CL/axis/RankingEngine.h"

#include "src/core/CL/kernels/KernelFilter.h"

#include <algorithm>
#include <numeric>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// As in axis_streamed.cl and axis/radix.h.
constexpr size_t header_bytes = 16;
constexpr size_t state_bytes_beside_summary = 240;
constexpr size_t digit_bits = 4;

CLBuildOptions with_features(CLBuildOptions options, const std::vector<std::string> &features)
{
    for (const std::string &feature : features)
    {
        options.add_option(feature);
    }
    return options;
}
} // namespace

bool RankingEngine::configure_resident(const CLCompileContext &compile_context, const char *name,
                                       const std::vector<std::string> &features, Values values)
{
    // Only the built kernel tells how large a group may be, and a smaller group may call for another kernel.
    for (size_t group = _max_group;
         const auto residence = _planner.resident(values.held_bytes, values.are_ranked, group);)
    {
        const Seating &seating = residence->seating;
        CLBuildOptions options = with_features(
            common_options(std::gcd(residence->capacity, size_t{_tuning.chunk}), seating.team == 1), features);
        options.add_option(define("CAPACITY", residence->capacity));
        options.add_option(define("SURE", residence->sure));
        group = _whole.configure(compile_context, name, options, &_walk, _problem.lines);
        if (seating.team * seating.group_lines <= group)
        {
            _whole.set_seating({seating.adjacent, seating.team, seating.group_lines, 1, _problem.length});
            return true;
        }
    }
    return false;
}

bool RankingEngine::configure_sifted(const LineSetting &setting, const std::vector<std::string> &features)
{
    const SievePlanner sieves(_problem, setting.compile_context.description(), _tuning.sifting);
    for (size_t group = _max_group;;)
    {
        const Seating seating = _planner.sifting(group);
        const auto lists = sieves.lists_for(seating);
        if (!lists || !_planner.suits_sifting(seating))
        {
            return false;
        }
        CLBuildOptions options = with_features(common_options(_tuning.chunk, !_tuning.gpu_shape), features);
        group = _whole.configure(setting.compile_context, "sifted_clip", options, &_walk, _problem.lines);
        if (seating.team * seating.group_lines <= group)
        {
            _whole.set_seating(seating);
            allocate_scratch(setting.context, 0, 0, lists);
            return true;
        }
    }
}

std::optional<SievePlanner::Lists> RankingEngine::configure_sifted_pass(const CLCompileContext &compile_context,
                                                                        const CLBuildOptions &options)
{
    const SievePlanner sieves(_problem, compile_context.description(), _tuning.sifting,
                              {summary_bytes(), summary_bytes(), summary_bytes() + state_bytes_beside_summary});
    if (sieves.most_items() < _problem.lines)
    {
        return std::nullopt;
    }
    const auto lists = sieves.lists_for(
        configure_pass(compile_context, "streamed_summarise", "streamed_fold", options, sieves.most_items()));
    if (lists)
    {
        const size_t group =
            _guess.emplace().configure(compile_context, "streamed_guess", options, &_walk, _problem.lines);
        _guess->set_seating(_planner.sifting(std::min(group, _max_group)));
    }
    return lists;
}

void RankingEngine::configure_kernels(const LineSetting &setting, const char *resident_name,
                                      const std::vector<std::string> &features, Values values)
{
    const CLCompileContext &compile_context = setting.compile_context;
    _key_bits = values.key_bits;
    const Sifts sifts = _planner.is_long_enough_to_sift() ? values.sifts : Sifts::Nothing;
    _is_one_launch = (sifts == Sifts::Everything && configure_sifted(setting, features)) ||
                     configure_resident(compile_context, resident_name, features, values);
    if (_is_one_launch)
    {
        return;
    }

    const size_t state_bytes = summary_bytes() + state_bytes_beside_summary;
    const auto options_for = [&](size_t chunk)
    {
        CLBuildOptions options = with_features(common_options(chunk, !_tuning.gpu_shape), features);
        options.add_option(define("STATE_BYTES", state_bytes));
        return options;
    };
    // The lists are too short for long chunks.
    CLBuildOptions options = options_for(_tuning.chunk);
    options.add_option(define("SIFTS", summary_bytes()));
    const auto lists = sifts != Sifts::Nothing ? configure_sifted_pass(compile_context, options) : std::nullopt;
    if (!lists)
    {
        options = options_for(_planner.streaming_chunk());
        configure_pass(compile_context, "streamed_summarise", "streamed_fold", options);
    }
    const auto build = [&](CLLineKernel &kernel, const char *name)
    {
        return std::min(_max_group, kernel.configure(compile_context, name, options, &_walk, _problem.lines));
    };
    _count.set_seating(_planner.streaming(build(_count, "streamed_count"), LinePlanner::max_counting_teams));
    _step.set_seating(LinePlanner::line_by_line(build(_step, "streamed_step")));
    if (options.options().count("-DMARK_REJECTED") != 0)
    {
        _mark.set_seating(_planner.streaming(build(_mark, "streamed_mark"), _max_group));
    }
    allocate_scratch(setting.context, header_bytes, state_bytes, lists);
}

void RankingEngine::enqueue_step(const Window &lines, cl::CommandQueue &queue, Step step, size_t argument)
{
    _step.set_step(step, argument).run(lines, queue);
}

void RankingEngine::enqueue_search(const Window &lines, cl::CommandQueue &queue, Step seek, size_t argument)
{
    enqueue_step(lines, queue, seek, argument);
    for (size_t shift = _key_bits; shift != 0;)
    {
        shift -= digit_bits;
        _count.set_step(0, shift).run(lines, queue);
        enqueue_step(lines, queue, ChooseDigit, shift);
    }
}

void RankingEngine::enqueue_wave(const Window &lines, cl::CommandQueue &queue)
{
    if (_is_one_launch)
    {
        _whole.run(lines, queue);
    }
    else
    {
        enqueue_step(lines, queue, Start);
        if (_guess)
        {
            _guess->run(lines, queue);
        }
        enqueue_streamed(lines, queue);
    }
}
} // namespace clstat_v1
} // namespace arm_compute
