#pragma once

#include "utils/Description.h"
#include "utils/ImageWriter.h"

#include <cstdint>
#include <vector>

// What an operation makes of an array's description, so that a result's header is true.
namespace clstat::io
{
/** What becomes of one axis. The operation takes @p count of its elements, from @p first on and @p step apart. */
struct AxisChange
{
    enum class Kind
    {
        Kept,
        Reduced, /**< The result lacks it. With a count of 1, that picks one element. */
        Tiled,   /**< Of n tiles, tile i starts at floor(i * count / n) and becomes one element. */
        Added    /**< The input lacks it. It has @p count elements, such as quantiles or rings. */
    };

    Kind kind{Kind::Kept};
    uint64_t first{0};
    uint64_t count{1};
    uint64_t step{1};
    uint64_t tiles{1};
};

/** The centre of the result's element i is at start + i * spacing, counted in the input's elements. Tiles of uneven
 *  size count as even ones, which puts each less than one of the input's elements from its place.
 */
struct Sampling
{
    double start{0};
    double spacing{1};
};

Sampling sampling_of(const AxisChange &change);

/** What a result's values are. */
enum class Quantity
{
    Values, /**< The input's own, or estimates of them such as denoised ones. */
    Sum,
    Mean,
    Rank,      /**< A median, a quantile or an extremum. */
    Bound,     /**< On the values' scale, but maybe beyond their range. */
    Deviation, /**< A standard deviation or a MAD. */
    Count,
    Flags,
    Index
};

struct Operation
{
    /** One for each of the input's axes in order, with added axes where the result has them. */
    std::vector<AxisChange> axes{};
    Quantity quantity{Quantity::Values};
    /** Each frame first had a number subtracted, or was divided by one. */
    bool is_offset{false};
    bool is_scaled{false};
    /** A bias or a dark was subtracted, or a flat divided out. */
    bool is_calibrated{false};
    /** Of a mean. */
    bool is_weighted{false};

    /** Keeps all of @p input. */
    static Operation keeping(const Description &input);

    bool keeps_unit() const;
};

/** The description of what @p operation makes of an array, whose axes must be listed. It can be derived from again,
 *  as for each file of a sequence.
 */
Description derive(const Description &input, const Operation &operation);

/** Of the array once its pixels are turned as its orientation says. */
Description turned(Description stored);

/** Lengthens the first axis of @p stack by that of @p next, or by 1 if @p next has an axis fewer, and notes what
 *  derive() needs of @p next, such as its exposure. To stack along a new axis, first insert one of size 1.
 */
void append(Description &stack, const Description &next);

/** With the shape and the channels of the description's axes. The type is left to the caller. */
ArrayLayout array_of(Description description);
} // namespace clstat::io
