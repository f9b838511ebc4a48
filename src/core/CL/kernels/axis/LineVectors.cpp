#include "src/core/CL/kernels/axis/LineVectors.h"

#include "arm_compute/core/Utils.h"

#include <algorithm>

namespace arm_compute
{
inline namespace clstat_v1
{
namespace
{
// A mask's bytes are loaded as whole words.
constexpr size_t least_elements = 4;

// Shorter rows have too few vectors for neighbouring work-items.
constexpr size_t least_row = 64;

bool has_filter(const LineProblem &problem, bool has_mask)
{
    const Selection &selection = problem.selection;
    return has_mask || selection.ignored_value || selection.valid_range ||
           (problem.is_float() && selection.nan_policy == NanPolicy::Omit);
}

// The next two numbers are the most that fit a Mali's 64 registers.

/** 0 if tallies cannot serve. With a filter, each line has a count of its own. */
size_t most_item_lines(const LineProblem &problem, const LineSummary &summary, bool has_mask, const LineTuning &tuning)
{
    const bool has_tally = problem.data_type == DataType::F32 || data_size_from_type(problem.data_type) < 4;
    if (!has_tally || tuning.vector_lines == 0 || summary.extrema || summary.product || summary.is_norm ||
        (has_mask && problem.channels > 1))
    {
        return 0;
    }
    return problem.data_type == DataType::U8 && !has_filter(problem, has_mask) ? tuning.vector_lines : 8;
}

/** Across lines, only those that a tally could not sum are read in chunks. */
size_t chunk_for(const LineProblem &problem, bool is_across, bool has_mask)
{
    return is_across ? 4 : (problem.is_float() && has_filter(problem, has_mask) ? 8 : 16);
}
} // namespace

bool has_aligned_rows(const LineProblem &problem, const ITensorInfo &info, size_t elements)
{
    size_t all = info.offset_first_element_in_bytes() + problem.region.x * info.element_size();
    for (size_t i = 1; i < info.num_dimensions(); ++i)
    {
        all |= info.dimension(i) > 1 ? info.strides_in_bytes()[i] : 0;
    }
    return info.strides_in_bytes()[0] == info.element_size() &&
           all % (elements * data_size_from_type(info.data_type())) == 0;
}

LineVectors choose_vectors(const LineProblem &problem, const ITensorInfo &input, const ITensorInfo *mask,
                           const LineOperation &operation, const LineTuning &tuning)
{
    const auto *summary = std::get_if<LineSummary>(&operation);
    if (summary == nullptr || summary->output == LineSummary::Output::Normalised || problem.segments ||
        problem.lines == 0)
    {
        return {};
    }

    const bool is_across = !problem.is_reduced[0];
    size_t most = tuning.vector_bytes / data_size_from_type(problem.data_type);
    if (is_across)
    {
        most = std::min(most, most_item_lines(problem, *summary, mask != nullptr, tuning));
    }
    else if (problem.channels > 1 || problem.length < least_row)
    {
        most = 0;
    }

    // Each size is a kernel build.
    for (const size_t elements : {most, least_elements})
    {
        const bool may_end_in_part = !is_across && problem.num_axes == 1;
        if (most >= least_elements && (may_end_in_part || problem.sizes[0] * problem.channels % elements == 0) &&
            has_aligned_rows(problem, input, elements) &&
            (mask == nullptr || has_aligned_rows(problem, *mask, elements)))
        {
            const size_t bytes = elements * data_size_from_type(problem.data_type);
            return {elements, is_across, mask != nullptr ? elements : bytes,
                    chunk_for(problem, is_across, mask != nullptr)};
        }
    }
    return {};
}
} // namespace clstat_v1
} // namespace arm_compute
