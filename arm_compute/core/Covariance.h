#pragma once

#include "arm_compute/core/ChannelStatistics.h"

namespace arm_compute
{
inline namespace clstat_v1
{
/** How two images vary together. Both numbers are NaN if either image has a NaN or an infinity. */
struct Covariance
{
    /** From the sums and the squared sums of two images, and the squared sum of their difference, over the same pixels.
     *  Those may have been merged from pieces. The covariance divides by `count - ddof`.
     */
    static Covariance of(const ChannelStatistics &first, const ChannelStatistics &second,
                         const ChannelStatistics &difference, unsigned int ddof = 0);

    uint64_t count{0};
    /** The exact value, rounded once. */
    double covariance{0};
    /** Pearson's, within 1 ulp. It is NaN if either image is flat. */
    double correlation{0};
};
} // namespace clstat_v1
} // namespace arm_compute
