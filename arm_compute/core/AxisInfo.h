#pragma once

#include "arm_compute/core/Coordinates.h"
#include "arm_compute/core/StatisticsInfo.h"

#include <initializer_list>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The dimensions that a function reduces. The values that differ only in these make a line, and each channel has
 *  lines of its own.
 *
 * Dimension 0 is x, so `{0}` gives a result for each row, `{1}` for each column and `{2}` for each pixel of a stack.
 */
struct ReductionAxes
{
    ReductionAxes(std::initializer_list<int> reduced) : dimensions(reduced)
    {
    }
    explicit ReductionAxes(std::vector<int> reduced, bool keep = true) : dimensions(std::move(reduced)), keep_dims(keep)
    {
    }

    /** Each from 0 to 3, once. A negative one counts back from the input's number of dimensions. */
    std::vector<int> dimensions;

    /** Whether the reduced dimensions stay in the outputs, with size 1. */
    bool keep_dims{true};
};

/** Options of CLAxisStatistics. With a region, the function sees nothing else: indices count from its corner. */
struct AxisStatisticsInfo : ReductionScope
{
    /** The deviation divides by `count - ddof`, and is NaN unless that is positive. */
    unsigned int ddof{0};
};

/** A number for each frame of a stack; or more generally, for each position of a line. */
struct PerFrame
{
    /** No numbers. */
    PerFrame() = default;
    PerFrame(std::vector<double> given) : values(std::move(given))
    {
    }
    PerFrame(std::initializer_list<double> given) : values(given)
    {
    }

    /** The median of each frame's selected, finite values, for each channel. It is found on the device in every run. */
    static PerFrame median()
    {
        PerFrame numbers;
        numbers.is_median = true;
        return numbers;
    }

    bool is_set() const
    {
        return is_median || !values.empty();
    }

    std::vector<double> values{};
    bool is_median{false};
};

/** Makes exposures comparable before they are clipped. Each value becomes `(value - offset) / scale`, rounded to F32
 *  unless it is F64, and all results describe those. Masks, ignored values and ranges judge the values as they were.
 */
struct FrameCorrection
{
    PerFrame offset{};
    /** None may be 0. */
    PerFrame scale{};
    /** For the mean among the results, and nothing else. None may be negative; a negative median counts as 0. */
    PerFrame weight{};
};
} // namespace clstat_v1
} // namespace arm_compute
