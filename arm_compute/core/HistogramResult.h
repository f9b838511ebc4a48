#pragma once

#include "arm_compute/core/ImageResults.h"
#include "arm_compute/core/Selection.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** The histogram of one channel. */
class ChannelHistogram
{
public:
    ChannelHistogram(std::vector<uint64_t> counts, ValueRange range) : _counts(std::move(counts)), _range(range)
    {
    }

    /** One for each bin. */
    std::vector<uint64_t> counts() const
    {
        return _counts;
    }

    /** The first and the last edge. */
    ValueRange range() const
    {
        return _range;
    }

    /** One more than there are bins, with the bits of `numpy.linspace`. */
    std::vector<double> edges() const;

private:
    std::vector<uint64_t> _counts;
    ValueRange _range;
};

using HistogramResult = ImageResults<ChannelHistogram>;
} // namespace clstat_v1
} // namespace arm_compute
