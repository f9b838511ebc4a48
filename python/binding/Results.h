#pragma once

#include "python/binding/Runtime.h"

#include "arm_compute/core/PieceSearch.h"

namespace arm_compute::python
{
/** Which of its results a call wants of CLQuantiles. */
enum class OrderStatistic
{
    Median,
    MAD,
    Quantiles
};

/** The bytes of the counts, and those of the edges. */
nb::object histogram_tuple(const ChannelHistogram &channel);

nb::object quantiles_list(const ChannelQuantiles &channel, OrderStatistic wanted);

/** The fields of clstat.Clipped, but for the last. */
nb::object clipped_tuple(const ClippedChannel &channel, bool with_median);

/** The library's values that need no device: exact totals, and the statistics of pieces. */
void bind_results(nb::module_ &module);
} // namespace arm_compute::python
