#pragma once

#include "arm_compute/core/PieceSearch.h"
#include "src/core/pieces/Question.h"

#include <memory>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What is particular to a kind of search. PieceSearch changes only a copy, and checks answers before it hands them on.
 */
class PieceSearch::State
{
public:
    /** Throws, starting with @p search_name, if @p scope or @p type is none that a search takes. */
    State(const char *search_name, const ReductionScope &scope, bool has_several_results, DataType type);
    virtual ~State() = default;

    virtual std::shared_ptr<State> copy() const = 0;
    virtual std::optional<size_t> most_passes(size_t channels) const = 0;

    /** Takes the answer to the pending question, and returns the next, if there is one. */
    virtual std::optional<Question> advance(const Answer &answer) = 0;

    const char *name;
    /** It has the selection and the type, and asks nothing. */
    Question blank;
    std::optional<PieceQuestion> pending;
    /** Known from the first answer on. */
    size_t channels{0};
};
} // namespace clstat_v1
} // namespace arm_compute
