#pragma once

#include "arm_compute/core/StatisticsInfo.h"
#include "arm_compute/core/WideInteger.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The position of a pixel; all -1 where there is none. */
struct PixelLocation
{
    int64_t x{-1};
    int64_t y{-1};
    int64_t image{-1}; /**< Number of the image in its batch. */

    friend constexpr bool operator==(const PixelLocation &a, const PixelLocation &b)
    {
        return a.x == b.x && a.y == b.y && a.image == b.image;
    }

    friend constexpr bool operator!=(const PixelLocation &a, const PixelLocation &b)
    {
        return !(a == b);
    }
};

/** The statistics of a set of values, held exactly, so that those of several sets merge without any error.
 *
 * Each `double` is the exact value rounded once; stddev() and l2_norm() are within 1 ulp. Asking for a statistic that
 * cannot be had from those configured throws. Of an empty set the sums are 0; mean, variance, deviation and extrema
 * are NaN.
 */
class ChannelStatistics
{
public:
    /** The empty set, which merges with anything. */
    ChannelStatistics();

    uint64_t count() const;
    uint64_t nonzero() const;

    double sum() const;
    double abs_sum() const;
    double sqr_sum() const;
    double l2_norm() const;
    double mean() const;
    double variance() const;
    double stddev() const;

    double min() const;
    double max() const;

    /** Where the minimum first occurs, by image, then row, then column. */
    PixelLocation min_location() const;
    /** Where the maximum first occurs, by image, then row, then column. */
    PixelLocation max_location() const;

    /** Whether all values come from integer tensors, as the three functions below require. */
    bool is_integer() const;
    WideInteger integer_sum() const;
    WideInteger integer_abs_sum() const;
    WideInteger integer_sqr_sum() const;

    /** A sum of the finite values with all its digits, of floats too: hexadecimal times a power of two, as "-0x1fp-3".
     */
    std::string exact_sum(SumType type) const;

    /** Adds the values of @p other to the set. Neither order nor grouping changes a bit of the outcome.
     *
     * The statistics that both sides have remain. Throws if their `ddof` differ.
     */
    ChannelStatistics &merge(const ChannelStatistics &other);

    /** A copy with both locations moved: places a part's statistics in the whole before merging. */
    ChannelStatistics shifted(int64_t x, int64_t y, int64_t image = 0) const;

    /** The exact totals as bytes that mean the same on every machine, and to later versions of the library. */
    std::vector<uint8_t> to_bytes() const;
    /** Reads what to_bytes() gave. Throws if the bytes are damaged, or of a later version of the format. */
    static ChannelStatistics from_bytes(const std::vector<uint8_t> &bytes);

    struct Impl;
    explicit ChannelStatistics(std::shared_ptr<const Impl> impl);

private:
    friend struct Covariance;

    std::shared_ptr<const Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
