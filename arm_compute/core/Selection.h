#pragma once

#include <cstddef>
#include <optional>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What becomes of NaN and infinities. */
enum class NanPolicy
{
    Propagate, /**< They reach the results, as in NumPy. */
    Omit       /**< They are left out and not counted. */
};

/** The values from @p lower to @p upper, both included. Either may be infinite. */
struct ValueRange
{
    double lower{0};
    double upper{0};
};

/** A rectangle of pixels. */
struct ImageRegion
{
    size_t x{0};
    size_t y{0};
    size_t width{0};
    size_t height{0};
};

/** Which values take part. A mask decides for whole pixels; the other rules judge each channel's value alone. */
struct Selection
{
    /** Select where the mask is zero, instead of where it is not: for masks of bad pixels. */
    bool invert_mask{false};

    /** Leave out the values that equal this one exactly, in either image if there are two. NaN stands for any NaN.
     *
     * Nothing is rounded: for an F32 image write `0.1f`, since no float equals the double `0.1`.
     */
    std::optional<double> ignored_value{};

    /** Leave out the values outside this range, and NaN. With two images it applies to the absolute difference. */
    std::optional<ValueRange> valid_range{};

    NanPolicy nan_policy{NanPolicy::Propagate};
};
} // namespace clstat_v1
} // namespace arm_compute
