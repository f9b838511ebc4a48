#pragma once

#include "arm_compute/core/Coordinates.h"
#include "arm_compute/core/StatisticsInfo.h"

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <stdexcept>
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

/** Makes exposures comparable before they are clipped. Each value becomes `(value - offset) / scale`, worked out as
 *  doubles are, and all results describe those. Masks, ignored values and ranges judge the values as they were.
 *
 * A scale or a weight that is a median is taken after a listed offset, but not after an offset that is the median.
 */
struct FrameCorrection
{
    /** This correction with lists in place of its medians, for callers who find those themselves.
     *
     * Throws a FrameMedianError if a frame's median cannot be its scale or its weight.
     *
     * @param medians Of each frame's selected, finite values before any correction; NaN where there are none.
     * @param channel Optional: the channel that they belong to, which the error then names.
     */
    FrameCorrection with_medians(const std::vector<double> &medians,
                                 std::optional<size_t> channel = std::nullopt) const;

    PerFrame offset{};
    /** None may be 0. */
    PerFrame scale{};
    /** For the mean among the results, and nothing else. None may be negative, nor all 0; a median must be above 0. */
    PerFrame weight{};
};

/** Says that a frame's median cannot be its scale or its weight. */
class FrameMedianError : public std::runtime_error
{
public:
    enum class Use
    {
        Scale,
        Weight
    };

    /** @p median is what is left after the frame's offset, if it @p has_offset. */
    FrameMedianError(Use use, size_t frame, std::optional<size_t> channel, double median, bool has_offset);

    /** The frame's position in the line, from 0. */
    size_t frame() const
    {
        return _frame;
    }

    /** Empty if there is only one. */
    std::optional<size_t> channel() const
    {
        return _channel;
    }

    /** The same error, for a caller whose users know the frame and the channel by other numbers. */
    FrameMedianError renumbered(size_t frame, std::optional<size_t> channel) const;

private:
    Use _use;
    size_t _frame;
    std::optional<size_t> _channel;
    double _median;
    bool _has_offset;
};
} // namespace clstat_v1
} // namespace arm_compute
