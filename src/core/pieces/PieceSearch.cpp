#include "arm_compute/core/Utils.h"
#include "src/core/NamedStatus.h"
#include "src/core/pieces/SearchState.h"
#include "src/core/statistics/StatisticsRequest.h"

#include <string>
#include <utility>

namespace arm_compute
{
inline namespace clstat_v1
{
PieceSearch::State::State(const char *search_name, const ReductionScope &scope, bool has_several_results, DataType type)
    : name(search_name), blank{scope.selection, type}
{
    ARM_COMPUTE_ERROR_ON_MSG(scope.region || has_several_results,
                             std::string(name) + ": all that is in the pieces gets one result, so the options can have "
                                                 "no region, grid or per_image; give sub-tensors as pieces");
    ARM_COMPUTE_ERROR_ON_MSG(!is_element_type(type), std::string(name) + ": the type is " +
                                                         string_from_data_type(type) +
                                                         "; it must be U8, S8, U16, S16, U32, S32, F16, F32 or F64");
    ARM_COMPUTE_ERROR_THROW_ON(named(name, validate_selection(scope.selection)));
}

PieceSearch::PieceSearch(std::shared_ptr<const State> state) : _state(std::move(state))
{
}

std::optional<PieceQuestion> PieceSearch::next_question() const
{
    return _state->pending;
}

void PieceSearch::advance(const PieceAnswer &total)
{
    const std::string prefix = std::string(_state->name) + ": ";
    ARM_COMPUTE_ERROR_ON_MSG(!_state->pending, prefix + "the search has ended, and takes no further answer");
    const Question &question = _state->pending->content();
    const Answer &answer = total.content();
    ARM_COMPUTE_ERROR_ON_MSG(answer.channels == 0, prefix + "no piece has answered; there must be at least one");
    ARM_COMPUTE_ERROR_ON_MSG(_state->channels != 0 && _state->channels != answer.channels,
                             prefix + "the pieces have " + std::to_string(answer.channels) + " channels, but had " +
                                 std::to_string(_state->channels) + " in an earlier pass");
    const size_t intervals = question.edges.empty() ? 0 : question.edges.size() + 1;
    ARM_COMPUTE_ERROR_ON_MSG(answer.fingerprint != question.fingerprint ||
                                 answer.sums.size() !=
                                     (question.windows.empty() ? 0 : question.window_sets * answer.channels) ||
                                 answer.counts.size() != (question.bins + intervals) * answer.channels,
                             prefix + "the answer is to another question than the latest");

    const std::shared_ptr<State> state = _state->copy();
    state->channels = answer.channels;
    std::optional<Question> next = state->advance(answer);
    state->pending = next ? std::optional(PieceQuestion(std::move(*next))) : std::nullopt;
    _state = state;
}

std::optional<size_t> PieceSearch::most_passes(size_t channels) const
{
    return _state->most_passes(channels);
}

const PieceSearch::State &PieceSearch::final_state() const
{
    ARM_COMPUTE_ERROR_ON_MSG(_state->pending,
                             std::string(_state->name) +
                                 ": there is no result yet; go on until next_question() gives nothing");
    return *_state;
}
} // namespace clstat_v1
} // namespace arm_compute
