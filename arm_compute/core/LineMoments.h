#pragma once

#include "arm_compute/core/StatisticsInfo.h"
#include "arm_compute/core/WideInteger.h"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Options of CLPieceMeasure::line_moments(). */
struct LineMomentsInfo
{
    explicit LineMomentsInfo(Statistic wanted = Statistic::Mean | Statistic::StdDev) : statistics(wanted)
    {
    }

    /** Any of Count, Sum, Mean, StdDev, Min and Max. */
    Statistic statistics;
    /** Whether extrema come with their indices. */
    bool with_indices{false};
    Selection selection{};
};

/** Where a piece lies along one of the reduced axes. */
struct PieceSpan
{
    uint64_t first{0};
    uint64_t size{1};
    /** That of the whole data. */
    uint64_t whole_size{1};
};

/** What CLAxisStatistics gives, for parts of lines. Those of pieces that follow one another along the axes add up.
 *
 * Counts, sums of integers, extrema and indices are exact, and the rest keeps its bounds however the lines are cut.
 * Each result has a number for each line, in the order of a dense output tensor's elements. Asking for one that was
 * not measured throws.
 */
class LineMoments
{
public:
    /** That of no piece, which merges with any. */
    LineMoments();

    /** Throws unless both have as many lines, and the same statistics. */
    LineMoments &operator+=(const LineMoments &other);

    /** A copy whose indices count in the whole lines. There is a span for each reduced axis, from the lowest. */
    LineMoments placed(const std::vector<PieceSpan> &spans) const;

    size_t num_lines() const;
    std::vector<uint64_t> count() const;
    std::vector<double> sum() const;
    /** Throws unless all pieces were of integers. */
    std::vector<WideInteger> integer_sum() const;

    // These are NaN for a line without values.
    std::vector<double> mean() const;
    /** It divides by `count - ddof`, and is NaN unless that is positive. */
    std::vector<double> stddev(unsigned int ddof = 0) const;
    std::vector<double> min() const;
    std::vector<double> max() const;

    // The first position, or -1.
    std::vector<int64_t> min_index() const;
    std::vector<int64_t> max_index() const;

    /** For another process with the same release of the library, and not for storing. */
    std::vector<uint8_t> to_bytes() const;
    /** Throws if the bytes are damaged, or of another version. */
    static LineMoments from_bytes(const std::vector<uint8_t> &bytes);

    struct Impl;
    explicit LineMoments(Impl content);

private:
    std::shared_ptr<const Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
