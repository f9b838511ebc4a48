#pragma once

#include "src/core/axis/LineProblem.h"
#include "src/core/CL/kernels/axis/LineOperation.h"
#include "src/core/CL/kernels/axis/LineTuning.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** The adjacent elements that a work-item loads at once. */
struct LineVectors
{
    size_t elements{1};
    /** They belong to as many lines, and are not a run of one line's positions. */
    bool are_across_lines{false};
    /** Of the input's vector, or of the mask's if there is one. */
    size_t least_bytes{1};
    /** The positions of a line that a work-item takes at once. */
    size_t chunk{0};

    size_t item_lines() const
    {
        return are_across_lines ? elements : 1;
    }

    size_t run() const
    {
        return are_across_lines ? 1 : elements;
    }
};

/** Whether the rows of the input or the mask have no gaps, and start at whole vectors of @p elements within the
 * problem's region. */
bool has_aligned_rows(const LineProblem &problem, const ITensorInfo &info, size_t elements);

/** Vectors, if the tuning, the tensors and the operation allow any. @p mask may be null. */
LineVectors choose_vectors(const LineProblem &problem, const ITensorInfo &input, const ITensorInfo *mask,
                           const LineOperation &operation, const LineTuning &tuning);
} // namespace clstat_v1
} // namespace arm_compute
