#pragma once

#include "arm_compute/core/Types.h"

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

/** Which values take part. A mask decides for whole pixels; the other rules judge each channel's value alone.
 *
 * The ignored value and the range's ends stand for stored values, so every function takes them through round_to_type().
 */
struct Selection
{
    /** Select where the mask is zero, instead of where it is not: for masks of bad pixels. */
    bool invert_mask{false};

    /** Leave out the values that equal this one, in either image if there are two. NaN stands for any NaN. */
    std::optional<double> ignored_value{};

    /** Leave out the values outside this range, and NaN. With two images it applies, unrounded, to the exact absolute
     *  difference.
     */
    std::optional<ValueRange> valid_range{};

    NanPolicy nan_policy{NanPolicy::Propagate};
};

/** What @p number means for data of @p type: the nearest F16 or F32, as in NumPy's `a == 0.1`.
 *
 * It stays as it is for other types, and where it would become 0 or infinite, lest it match those.
 */
double round_to_type(double number, DataType type);

/** Whether @p selection keeps a @p value that is stored as @p type, a mask apart. Code that converts data asks first.
 */
bool is_selected(double value, DataType type, const Selection &selection);
} // namespace clstat_v1
} // namespace arm_compute
