#pragma once

#include "arm_compute/core/ITensorInfo.h"
#include "arm_compute/core/QuantilesInfo.h"
#include "arm_compute/core/QuantilesResult.h"
#include "src/core/CL/cl_kernels/shared/order.h"
#include "src/core/statistics/Levels.h"
#include "src/core/statistics/StatisticsRequest.h"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What selection finds, and where it lies in a lane's record. See cl_kernels/order/ranked.h. */
struct RankLayout
{
    /** Pairs of values: for the median first, if it is needed; then for the other quantiles, each once. */
    RankLayout(const std::vector<double> &wanted, bool mad);

    /** After those pairs comes one of distances from the median, if there is a MAD. */
    size_t record_words() const
    {
        return device::RANKED_PAIRS_AT + 2 * (quantiles.size() + (with_mad ? 1 : 0));
    }

    /** The median of a lane of @p type, which must have been asked for. */
    double median(const int64_t *record, DataType type) const;

    /** Likewise its MAD, if that median is finite. */
    double mad(const int64_t *record, DataType type) const;

    /** All that @p info, from which this layout was made, asks of a lane. */
    ChannelQuantiles read(const int64_t *record, DataType type, const QuantilesInfo &info,
                          const std::optional<Levels> &levels = std::nullopt) const;

    std::vector<double> quantiles;
    bool with_mad;
};

/** One pass of selection decides @p bits of a key, which leaves @p shift. */
struct RankPass
{
    unsigned shift;
    unsigned bits;
};

/** The fewest passes that decide a key's bits from @p lowest_bit up to @p key_bits, for @p targets ranks at once, with
 *  @p bins counters. There must be 256 of those, and two for each target.
 */
std::vector<RankPass> plan_passes(unsigned key_bits, unsigned lowest_bit, size_t targets, size_t bins);

/** Whether the quantiles of @p info are from 0 to 1. Messages start with @p function_name. */
Status validate_quantiles(const char *function_name, const QuantilesInfo &info);
} // namespace clstat_v1
} // namespace arm_compute
